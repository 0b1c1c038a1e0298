// fork from a nested call: both processes return through the inherited frames.
// Calls made before the fork happen once, not once per process.
// build:
// status: 0
// calls: main=1 before=100 split=1 in_child=200 child_done=1 in_parent=300
// path: main;split;in_child
// path: main;child_done
// path: main;in_parent
#include <sys/wait.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static volatile int sink;

FN void before(void) {
    sink++;
}
FN void in_child(void) {
    sink++;
}
FN void child_done(void) {
    sink++;
}
FN void in_parent(void) {
    sink++;
}
FN pid_t split(void) {
    pid_t pid = fork();
    if (pid == 0)
        for (int i = 0; i < 200; i++)
            in_child();
    return pid;
}

int main(void) {
    int status = 0;
    for (int i = 0; i < 100; i++)
        before();
    pid_t pid = split();
    if (pid == 0) {
        child_done();
        return 7;
    }
    for (int i = 0; i < 300; i++)
        in_parent();
    waitpid(pid, &status, 0);
    return !(WIFEXITED(status) && WEXITSTATUS(status) == 7);
}
