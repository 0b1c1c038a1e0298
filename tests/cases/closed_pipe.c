// When the program closes its standard output, the other end of the pipe sees that at once: no
// copy of the descriptor lives on in the process. The program starts itself to have such a pipe.
// status: 0
// calls: main=2 work=200000
#include "../programs/program.h"

LEAF(work)

int main(int argc, char **argv) {
    if (argc > 1) {
        REPEAT(200000)
            work();
        close(STDOUT_FILENO);
        pause();
    }
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[1]);
        execl(argv[0], argv[0], "child", (char *)NULL);
    }
    close(ends[1]);
    char byte = 0;
    alarm(20);
    ssize_t received = read(ends[0], &byte, 1);
    kill(child, SIGKILL);
    status_of(child);
    return received != 0;
}
