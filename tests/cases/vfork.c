// A vfork child runs on its parent's stack and never returns from the function that it is in.
// runs: exit exec
// status: 0
// calls: main=1 spawn=50 in_child=50 leave=50 reap=50 work=250000
// path: main;spawn;reap
// path: main;work
#include "../programs/program.h"

LEAF(in_child)
LEAF(work)

CALLED void leave(const char *how) {
    in_child();
    if (is(how, "exec"))
        execl("/bin/true", "true", (char *)NULL);
    _exit(0);
}

CALLED void reap(pid_t child) {
    REQUIRE(status_of(child) == 0);
}

CALLED void spawn(const char *how) {
    pid_t child = vfork();
    if (child == 0)
        leave(how);
    reap(child);
}

int main(int argc, char **argv) {
    REPEAT(50) {
        spawn(argv[argc - 1]);
        REPEAT(5000)
            work();
    }
}
