// The program starts itself once with posix_spawn and once with system(); all
// three processes share an environment and a working directory.
// build:
// status: 0
// calls: main=3 by_spawn=1 by_system=1 in_child=200 after=1
// path: main;in_child
// path: main;after
#define _GNU_SOURCE 1
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static volatile int good;

FN void in_child(void) {
    good++;
}
FN void by_spawn(char *self) {
    char *args[] = {self, "child", 0};
    pid_t pid;
    int status = 0;
    if (!posix_spawn(&pid, self, 0, 0, args, environ))
        waitpid(pid, &status, 0);
    good += status == 7 << 8;
}
FN void by_system(char *self) {
    char command[4200];
    snprintf(command, sizeof command, "'%s' child", self);
    good += system(command) == 7 << 8;
}
FN void after(void) {
    good++;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        for (int i = 0; i < 100; i++)
            in_child();
        return 7;
    }
    by_spawn(argv[0]);
    by_system(argv[0]);
    after();
    return good != 3;
}
