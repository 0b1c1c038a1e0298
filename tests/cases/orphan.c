// As for a daemon, a grandchild in a session of its own works on after its ancestors have ended.
// status: 0
// tree: main(before in_orphan*200000)
#include "../programs/program.h"

LEAF(before)
LEAF(in_orphan)

int main(void) {
    before();
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    if (fork() || setsid() < 0 || fork())
        return 0;
    char byte = 0;
    close(ends[1]);
    REQUIRE(read(ends[0], &byte, 1) == 0);
    REPEAT(200000)
        in_orphan();
}
