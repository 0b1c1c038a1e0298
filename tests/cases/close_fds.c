// Like a daemon, the program closes every descriptor above 2 and opens files of
// its own. It exits with 1 if they are not numbered from 3, with 2 if they do not
// stay open and empty, and with 3 if both.
// build:
// status: 0
// calls: before=1000 reopen=1 work=200000 verify=1
// path: main;work
// path: main;verify
#define _GNU_SOURCE 1
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static volatile int sink, wrong;

FN void before(void) {
    sink++;
}
FN void work(void) {
    sink++;
}
FN void reopen(void) {
    closefrom(3);
    for (int fd = 3; fd < 35; fd++) {
        wrong |= open("scratch", O_RDWR | O_CREAT | O_EXCL, 0600) != fd;
        unlink("scratch");
    }
}
FN void verify(void) {
    struct stat st;
    for (int fd = 3; fd < 35; fd++)
        if (fstat(fd, &st) || st.st_size != 0)
            wrong |= 2;
}

int main(void) {
    for (int i = 0; i < 1000; i++)
        before();
    reopen();
    for (int i = 0; i < 200000; i++)
        work();
    verify();
    return wrong;
}
