// One process id has four images, after a failed exec. No exit handler runs until the last.
// status: 0
// tree: main*4(work*400000 after_failure*4 replace*4)
#include "../programs/program.h"

LEAF(work)
LEAF(after_failure)

CALLED void replace(int argc, char *self) {
    char *arguments[] = {self, "1", "2", "3", NULL};
    if (argc == 4)
        return;
    arguments[argc + 1] = NULL;
    execv(self, arguments);
    exit(1);
}

int main(int argc, char **argv) {
    REPEAT(100000)
        work();
    execl("./absent", "absent", (char *)NULL);
    after_failure();
    replace(argc, argv[0]);
}
