// A forked child makes calls and then executes this program again, so one
// process id has two images.
// build:
// status: 0
// calls: main=2 before_exec=100 after_exec=200 in_parent=300
// path: main;before_exec
// path: main;after_exec
// path: main;in_parent
#include <sys/wait.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void before_exec(void) {
    sink++;
}
FN void after_exec(void) {
    sink++;
}
FN void in_parent(void) {
    sink++;
}

int main(int argc, char **argv) {
    int status = 0;
    if (argc > 1) {
        for (int i = 0; i < 200; i++)
            after_exec();
        return 7;
    }
    pid_t pid = fork();
    if (pid == 0) {
        for (int i = 0; i < 100; i++)
            before_exec();
        execl(argv[0], argv[0], "again", (char *)0);
        _exit(2);
    }
    waitpid(pid, &status, 0);
    for (int i = 0; i < 300; i++)
        in_parent();
    return !(WIFEXITED(status) && WEXITSTATUS(status) == 7);
}
