// A handler runs on an alternate stack that lies below the thread's stack, above it, or inside
// one of its frames. It returns, or leaves by siglongjmp.
// build: -pthread
// runs: below above inside below-jump above-jump inside-jump
// status: 0
// tree: main worker(work*40000(on_signal*40000(in_handler*40000) resumed*40000) after)
#include "../programs/program.h"

#include <setjmp.h>
#include <signal.h>

enum {
    STACK_SIZE = 1 << 17
};

static char low_stack[STACK_SIZE];
static const char *kind;
static sigjmp_buf back;

LEAF(in_handler)
LEAF(resumed)
LEAF(after)

CALLED void on_signal(int signal) {
    in_handler();
    if (strstr(kind, "jump"))
        siglongjmp(back, signal);
}

CALLED void work(void) {
    if (!sigsetjmp(back, 0))
        raise(SIGUSR1);
    resumed();
}

CALLED void *worker(void *high_stack) {
    char own_stack[STACK_SIZE];
    stack_t stack = {.ss_sp = low_stack, .ss_size = STACK_SIZE};
    if (!strstr(kind, "below"))
        stack.ss_sp = strstr(kind, "above") ? high_stack : own_stack;
    REQUIRE(sigaltstack(&stack, NULL) == 0);
    REPEAT(40000)
        work();
    after();
    REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
    return NULL;
}

int main(int argc, char **argv) {
    char high_stack[STACK_SIZE];
    kind = argv[argc - 1];
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigaction(SIGUSR1, &action, NULL);
    run_thread(worker, high_stack);
}
