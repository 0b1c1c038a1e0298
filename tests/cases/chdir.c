// The output folder is relative, and the program changes its directory before it forks and before
// it starts itself again. All goes to one run.
// status: 0
// tree: main*2(before*100 in_child*200000 after_exec*300 after*200000)
#include "../programs/program.h"

#include <sys/stat.h>

LEAF(before)
LEAF(in_child)
LEAF(after_exec)
LEAF(after)

int main(int argc, char **argv) {
    if (argc > 1) {
        REPEAT(300)
            after_exec();
        return 0;
    }
    REPEAT(100)
        before();
    REQUIRE(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    pid_t child = fork();
    if (child == 0) {
        REPEAT(200000)
            in_child();
        execl("/proc/self/exe", argv[0], "again", (char *)NULL);
    }
    REPEAT(200000)
        after();
    REQUIRE(status_of(child) == 0);
    REQUIRE(chdir("/") == 0);
}
