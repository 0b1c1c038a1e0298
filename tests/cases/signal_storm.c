// A timer signal arrives every 50 microseconds, 500 times, while the program
// does little else than enter and leave functions.
// build:
// status: 0
// calls: work=300000 leaf=300000 on_alarm=500 tick=500 after=1
// path: main;work;leaf
// path: main;after
#include <signal.h>
#include <sys/time.h>
#define FN __attribute__((noinline))
static volatile sig_atomic_t ticks;
static volatile int sink;

FN void tick(void) {
    ticks++;
}
FN void on_alarm(int sig) {
    tick();
    if (ticks == 500)
        signal(sig, SIG_IGN); // also discards a pending one
}
FN void leaf(void) {
    sink++;
}
FN void work(void) {
    leaf();
    sink++;
}
FN void after(void) {
    sink++;
}

int main(void) {
    struct sigaction sa = {.sa_handler = on_alarm};
    struct itimerval every = {{0, 50}, {0, 50}}, off = {{0, 0}, {0, 0}};
    sigaction(SIGALRM, &sa, 0);
    setitimer(ITIMER_REAL, &every, 0);
    for (int i = 0; i < 300000; i++)
        work();
    while (ticks < 500) {
    }
    setitimer(ITIMER_REAL, &off, 0);
    after();
    return !(ticks == 500 && sink == 600001);
}
