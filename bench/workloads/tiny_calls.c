// The worst case: nothing but calls, three a round.
// Usage: tiny_calls ROUNDS
#include <stdlib.h>

static volatile long sink;

__attribute__((noinline)) void leaf(long i) {
    sink += i;
}

__attribute__((noinline)) void pair(long i) {
    leaf(i);
    leaf(i + 1);
    sink++;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
        pair(i);
}
