// A process made by clone or the bare system call, so no fork handler runs. Parent and child then
// call the same function at the same time.
// runs: clone syscall waiting
// status: 0
// calls: main=1 before=100 in_child=1 in_parent=1 leaf=400000 after=1
// path: main;in_parent;leaf
// path: main;after
#define _GNU_SOURCE 1
#include "../programs/program.h"

#include <sched.h>
#include <sys/syscall.h>

static _Alignas(16) char stack[1 << 18];

LEAF(before)
LEAF(leaf)
LEAF(after)

CALLED int in_child(void *unused) {
    REPEAT(200000)
        leaf();
    return unused != NULL;
}

CALLED void in_parent(void) {
    REPEAT(200000)
        leaf();
}

int main(int argc, char **argv) {
    const char *how = argv[argc - 1];
    REPEAT(100)
        before();
    int flags = SIGCHLD | (is(how, "waiting") ? CLONE_VM | CLONE_VFORK : 0);
    pid_t child = is(how, "syscall") ? (pid_t)syscall(SYS_clone, flags, 0, 0, 0, 0)
                                     : clone(in_child, stack + sizeof stack, flags, NULL);
    if (child == 0)
        _exit(in_child(NULL));
    in_parent();
    REQUIRE(status_of(child) == 0);
    after();
}
