/* Changes its namespaces in the way that its argument names, and then goes on working. */
#define _GNU_SOURCE 1
#include "program.h"

#include <fcntl.h>
#include <sched.h>

LEAF(before)
LEAF(after)

UNTRACED static int open_descriptors(void) {
    int count = 0;
    for (int number = 0; number < 256; number++)
        count += fcntl(number, F_GETFD) >= 0;
    return count;
}

UNTRACED static void join_child(void) {
    int made[2];
    char path[64];
    REQUIRE(pipe(made) == 0);
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write(made[1], "", 1) == 1);
        sleep_ms(60000);
    }
    close(made[1]);
    REQUIRE(read(made[0], path, 1) == 1);
    close(made[0]);
    snprintf(path, sizeof path, "/proc/%d/ns/user", child);
    int users = open(path, O_RDONLY);
    snprintf(path, sizeof path, "/proc/%d/ns/mnt", child);
    int mounts = open(path, O_RDONLY);
    kill(child, SIGKILL);
    status_of(child);
    REQUIRE(setns(users, CLONE_NEWUSER) == 0 && setns(mounts, 0) == 0);
    close(users);
    close(mounts);
}

UNTRACED static void *sleeper(void *unused) {
    sleep_ms(60000);
    return unused;
}

UNTRACED static void change(const char *way) {
    errno = EDOM;
    if (is(way, "user")) {
        REQUIRE(unshare(CLONE_NEWUSER) == 0 && errno == EDOM);
    } else if (is(way, "pid")) {
        REQUIRE(unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0);
        pid_t child = fork();
        if (child == 0)
            _exit(getpid());
        REQUIRE(status_of(child) == 1);
    } else if (is(way, "join")) {
        join_child();
    } else if (is(way, "invalid")) {
        REQUIRE(unshare(CLONE_VFORK) == -1 && errno == EINVAL);
    } else {
        start_thread(sleeper, NULL);
        REQUIRE(unshare(CLONE_NEWUSER) == -1 && errno == EINVAL);
    }
}

int main(int count, char **words) {
    REPEAT(1000000)
        before();
    int descriptors = open_descriptors();
    change(words[1]);
    REQUIRE(open_descriptors() == descriptors);
    REPEAT(1000000)
        after();
    sleep_ms(50);
    if (count > 2)
        wait_for_test();
    return 0;
}
