// 2000 short-lived threads, eight alive at a time.
// build: -pthread
// status: 0
// calls: worker=2000 leaf=20000 after=1
// path: worker;leaf
// path: main;after
#include <pthread.h>
#define FN __attribute__((noinline))
static _Atomic int sink;

FN void leaf(void) {
    sink++;
}
FN void *worker(void *arg) {
    for (int i = 0; i < 10; i++)
        leaf();
    return arg;
}
FN void after(void) {
    sink++;
}

int main(void) {
    for (int batch = 0; batch < 250; batch++) {
        pthread_t t[8];
        for (int i = 0; i < 8; i++)
            if (pthread_create(&t[i], 0, worker, 0))
                return 2;
        for (int i = 0; i < 8; i++)
            pthread_join(t[i], 0);
    }
    after();
    return sink != 20001;
}
