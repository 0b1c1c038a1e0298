/* Functions that GCC would merge or split, after which their counts would be wrong. */
#include "program.h"

static volatile long sink;

CALLED static void twin_one(void) {
    sink += 3;
}

CALLED static void twin_two(void) {
    sink += 3;
}

void mostly_idle(long step) {
    if (__builtin_expect(step % 100 != 0, 1))
        return;
    REPEAT(3)
        printf("%ld %ld %ld\n", step, sink, sink);
    printf("%ld %ld %ld\n", sink, step, sink);
    printf("%ld %ld %ld\n", sink, sink, step);
    printf("%ld %ld %ld\n", step, sink, step);
    printf("%ld %ld %ld\n", step, step, sink);
}

CALLED void advance(long step) {
    mostly_idle(step);
    mostly_idle(step + 1);
    sink++;
}

int main(void) {
    twin_one();
    twin_two();
    twin_two();
    REPEAT(500)
        advance(repeats_left);
}
