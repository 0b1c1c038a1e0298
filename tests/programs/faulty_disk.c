/*
 * Usage: faulty_disk ERRNO DELAY_MS PROGRAM [ARGUMENT]...
 * Runs a program. While a file named `broken` exists, its writes to regular files are delayed, and
 * fail unless ERRNO is 0. Prints how many were hit. seccomp catches raw system calls too.
 */
#include "program.h"

#include <seccomp.h>
#include <sys/stat.h>

static _Atomic int listener = -1, hits;
static int error;
static long delay_ms;

static int is_hit(const struct seccomp_notif *request) {
    char path[64];
    struct stat file;
    snprintf(path, sizeof path, "/proc/%u/fd/%d", request->pid, (int)request->data.args[0]);
    return access("broken", F_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static void *supervise(void *unused) {
    while (listener < 0)
        sleep_ms(1);
    for (;;) {
        struct seccomp_notif request = {0};
        if (seccomp_notify_receive(listener, &request))
            continue;
        struct seccomp_notif_resp response = {.id = request.id};
        if (is_hit(&request)) {
            hits++;
            sleep_ms(delay_ms);
            response.error = -error;
        }
        response.flags = response.error ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        seccomp_notify_respond(listener, &response);
    }
    return unused;
}

int main(int argc, char **argv) {
    REQUIRE(argc > 3);
    error = (int)number(argv[1]);
    delay_ms = number(argv[2]);
    start_thread(supervise, NULL); /* before the filter, which would apply to it too */

    const int writes[] = {SCMP_SYS(write),     SCMP_SYS(pwrite64), SCMP_SYS(writev),
                          SCMP_SYS(pwritev),   SCMP_SYS(pwritev2), SCMP_SYS(fallocate),
                          SCMP_SYS(ftruncate), SCMP_SYS(fsync),    SCMP_SYS(fdatasync)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++)
        REQUIRE(seccomp_rule_add(filter, SCMP_ACT_NOTIFY, writes[i], 0) == 0);
    REQUIRE(seccomp_load(filter) == 0);
    listener = seccomp_notify_fd(filter);

    pid_t child = fork();
    if (child == 0) {
        execv(argv[3], argv + 3);
        _exit(127);
    }
    int status = status_of(child);
    dprintf(STDERR_FILENO, "faulty_disk: %d hits\n", hits);
    return status;
}
