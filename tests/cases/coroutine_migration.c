// A coroutine enters a function on one thread and leaves it on the next.
// build: -pthread
// status: 0
// calls: body=1 suspend=20 step=200000 carrier=21 back_home=21 after=1
// path: carrier;back_home
// path: main;after
#include "../programs/program.h"

#include <ucontext.h>

static ucontext_t home, context;
static char stack[1 << 16];

LEAF(step)
LEAF(back_home)
LEAF(after)

CALLED void suspend(void) {
    REPEAT(10000)
        step();
    swapcontext(&context, &home);
}

CALLED void body(void) {
    REPEAT(20)
        suspend();
}

CALLED void *carrier(void *unused) {
    swapcontext(&home, &context);
    back_home();
    return unused;
}

int main(void) {
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    context.uc_link = &home;
    makecontext(&context, body, 0);
    REPEAT(21)
        run_thread(carrier, NULL);
    after();
}
