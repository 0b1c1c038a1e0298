// longjmp lands in the middle of a recursion, so the abandoned frames and the live ones belong to
// the same function. The frame that it lands in makes a call, or just returns.
// runs: call return
// status: 0
// tree: main(descend*30000(descend*30000(descend*30000(descend*30000)) returned*30000) after)
#include "../programs/program.h"

#include <setjmp.h>

static jmp_buf back;
static int landing;

LEAF(returned)
LEAF(after)

CALLED void descend(int depth) {
    if (depth == 4)
        longjmp(back, 1);
    if (depth != landing || !setjmp(back))
        descend(depth + 1);
    if (depth == 1)
        returned();
}

int main(int argc, char **argv) {
    landing = is(argv[argc - 1], "call") ? 1 : 2;
    REPEAT(30000)
        descend(1);
    after();
}
