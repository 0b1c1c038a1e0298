/* Plain calls, with no use of the API that could pull the runtime in. */
#include "program.h"

CALLED static void private_leaf(void) {
    __asm__ volatile("");
}

CALLED void work(void) {
    private_leaf();
}

CALLED void *worker(void *unused) {
    REPEAT(1000)
        work();
    return unused;
}

int main(void) {
    REPEAT(200000)
        work();
    run_thread(worker, NULL);
}
