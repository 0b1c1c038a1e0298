// Two hot coroutines run the same functions, on stacks that lie inside main's frame, in mappings of
// their own, or side by side on the heap.
// runs: inside mapped heap
// status: 0
// calls: body=2 suspend=60000 step=60000 resume=60002 back_home=60002 between=30001 after=1
// path: main;resume;back_home
// path: main;between
// path: main;after
#include "../programs/program.h"

#include <sys/mman.h>
#include <ucontext.h>

enum {
    STACK_SIZE = 1 << 15
};

static ucontext_t home, contexts[2];
static int current;

LEAF(step)
LEAF(back_home)
LEAF(between)
LEAF(after)

CALLED void suspend(void) {
    swapcontext(&contexts[current], &home);
}

CALLED void body(void) {
    REPEAT(30000) {
        step();
        suspend();
    }
}

CALLED void resume(int id) {
    current = id;
    swapcontext(&home, &contexts[id]);
    back_home();
}

int main(int argc, char **argv) {
    char inside[2][STACK_SIZE];
    for (int id = 0; id < 2; id++) {
        void *stack = inside[id];
        if (is(argv[argc - 1], "heap"))
            stack = malloc(STACK_SIZE);
        if (is(argv[argc - 1], "mapped"))
            stack =
                mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        getcontext(&contexts[id]);
        contexts[id].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
        contexts[id].uc_link = &home;
        makecontext(&contexts[id], body, 0);
    }
    REPEAT(30001) {
        resume(0);
        resume(1);
        between();
    }
    after();
}
