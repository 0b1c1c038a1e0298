// Two swapcontext coroutines on their own stacks, each suspended two frames deep
// while main goes on calling functions.
// build:
// status: 0
// calls: ping=1 pong=1 suspend=200 step=200 resume=202 between=101 after=1
// path: main;resume
// path: main;between
// path: main;after
#include <ucontext.h>
#define FN __attribute__((noinline))
static ucontext_t home, co[2];
static char stacks[2][1 << 18];
static volatile int sink;

FN void step(void) {
    sink++;
}
FN void suspend(int id) {
    swapcontext(&co[id], &home);
    sink++;
}
FN void ping(void) {
    for (int i = 0; i < 100; i++) {
        step();
        suspend(0);
    }
    sink++;
}
FN void pong(void) {
    for (int i = 0; i < 100; i++) {
        step();
        suspend(1);
    }
    sink++;
}
FN void resume(int id) {
    swapcontext(&home, &co[id]);
    sink++;
}
FN void between(void) {
    sink++;
}
FN void after(void) {
    sink++;
}

int main(void) {
    for (int id = 0; id < 2; id++) {
        getcontext(&co[id]);
        co[id].uc_stack.ss_sp = stacks[id];
        co[id].uc_stack.ss_size = sizeof stacks[id];
        co[id].uc_link = &home;
        makecontext(&co[id], id ? pong : ping, 0);
    }
    for (int i = 0; i < 101; i++) {
        resume(0);
        resume(1);
        between();
    }
    after();
    return sink != 706;
}
