// Every floating-point exception traps, as in a program built with -ffpe-trap, so any arithmetic
// that the runtime does on the program's threads would kill it.
// build: -lm
// status: 0
// tree: main(work*300000) worker(work*300000)
#define _GNU_SOURCE 1
#include "../programs/program.h"

#include <fenv.h>

LEAF(work)

CALLED void *worker(void *unused) {
    REPEAT(300000)
        work();
    return unused;
}

int main(void) {
    feenableexcept(FE_ALL_EXCEPT);
    REPEAT(300000)
        work();
    run_thread(worker, NULL);
}
