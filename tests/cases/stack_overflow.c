// Endless recursion overflows a 1 MiB stack, leaving no room for a signal
// handler. The number of calls to dive is not fixed.
// build:
// status: 139
// calls: work=5000 start=1
// path: main;work
// path: main;start;dive;dive;dive
#include <sys/resource.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void work(void) {
    sink++;
}
FN void dive(void) {
    volatile char pad[200];
    pad[0] = 1;
    if (sink)
        dive();
    sink += pad[0];
}
FN void start(void) {
    dive();
    sink++;
}

int main(void) {
    struct rlimit limit = {1 << 20, 1 << 20};
    if (setrlimit(RLIMIT_STACK, &limit))
        return 2;
    for (int i = 0; i < 5000; i++)
        work();
    start();
    return 1;
}
