// pthread_exit from nested calls, in workers and in main. The process ends with its last thread,
// and runs its exit handlers then.
// build: -pthread
// status: 0
// output: the end
// calls: main=1 worker=20 leave=21 cleanup=20 survivor=1 leaf=200000 farewell=1
// path: worker;leave
// path: main;leave
// path: survivor;leaf
#include "../programs/program.h"

static pthread_t main_thread;

LEAF(leaf)

CALLED void cleanup(void *unused) {
    REQUIRE(!unused);
}

CALLED void leave(void) {
    pthread_exit(NULL);
}

CALLED void *worker(void *unused) {
    pthread_cleanup_push(cleanup, unused);
    leave();
    pthread_cleanup_pop(0);
    return NULL;
}

CALLED void *survivor(void *unused) {
    pthread_join(main_thread, NULL);
    REPEAT(200000)
        leaf();
    return unused;
}

CALLED void farewell(void) {
    puts("the end");
}

int main(void) {
    atexit(farewell);
    REPEAT(20)
        run_thread(worker, NULL);
    main_thread = pthread_self();
    start_thread(survivor, NULL);
    leave();
}
