// _exit from a nested call: no atexit handler or destructor runs.
// build:
// status: 3
// calls: work=5000 outer=1 die=1
// path: main;work
// path: main;outer;die
#include <unistd.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void work(void) {
    sink++;
}
FN void die(void) {
    if (sink)
        _exit(3);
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
