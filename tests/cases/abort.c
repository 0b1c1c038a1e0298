// abort from a nested call.
// build:
// status: 134
// calls: work=5000 outer=1 die=1
// path: main;work
// path: main;outer;die
#include <stdlib.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void work(void) {
    sink++;
}
FN void die(void) {
    if (sink)
        abort();
}
FN void outer(void) {
    die();
    sink++;
}

int main(void) {
    for (int i = 0; i < 5000; i++)
        work();
    outer();
    return 1;
}
