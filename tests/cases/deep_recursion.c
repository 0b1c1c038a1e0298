// Recursion 100000 frames deep, in a thread whose stack is large enough for it.
// build: -pthread
// status: 0
// calls: worker=1 descend=100000 bottom=1 after=1
// path: worker;descend;descend;descend
// path: worker;after
#include <pthread.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void bottom(void) {
    sink++;
}
FN void descend(int left) {
    if (left > 1)
        descend(left - 1);
    else
        bottom();
    sink++;
}
FN void after(void) {
    sink++;
}
FN void *worker(void *arg) {
    descend(100000);
    after();
    return arg;
}

int main(void) {
    pthread_t t;
    pthread_attr_t attr;
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 64 << 20);
    if (pthread_create(&t, &attr, worker, 0))
        return 2;
    pthread_join(t, 0);
    return sink != 100002;
}
