#include "handover.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>

void handover_list(struct handover *handover) {
    for (int number = 0; number < HANDOVER_LIMIT; number++)
        handover->carried[number] =
            (struct carried){.flags = (int)SYSTEM(fcntl, number, F_GETFL), .copy = -1};
}

static int open_again(uint32_t keeper_tid, int number, int flags) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/task/%" PRIu32 "/fd/%d", keeper_tid, number);
    long opened = SYSTEM(openat, AT_FDCWD, path, flags & ~O_NOFOLLOW);
    if (opened < 0)
        return (int)opened;
    long copy = SYSTEM(fcntl, opened, F_DUPFD, HANDOVER_LIMIT);
    SYSTEM(close, opened);
    return (int)copy;
}

bool handover_copy(struct handover *handover, uint32_t keeper_tid) {
    for (int number = 0; number < HANDOVER_LIMIT; number++) {
        struct carried *carried = &handover->carried[number];
        if (carried->flags < 0)
            continue;
        carried->copy = open_again(keeper_tid, number, carried->flags);
        if (carried->copy < 0)
            return false;
        carried->was_locked = SYSTEM(flock, carried->copy, LOCK_SH | LOCK_NB) == -EWOULDBLOCK;
        SYSTEM(flock, carried->copy, LOCK_UN);
    }
    return true;
}

/* A lock that was another process's is still taken. */
void handover_take_locks(const struct handover *handover) {
    for (int number = 0; number < HANDOVER_LIMIT; number++)
        if (handover->carried[number].was_locked)
            SYSTEM(flock, handover->carried[number].copy, LOCK_EX | LOCK_NB);
}

void handover_install(const struct handover *handover) {
    for (int number = 0; number < HANDOVER_LIMIT; number++)
        if (SYSTEM(dup3, handover->carried[number].copy, number, 0) < 0)
            SYSTEM(close, number);
}

void handover_close(const struct handover *handover) {
    for (int number = 0; number < HANDOVER_LIMIT; number++)
        if (handover->carried[number].copy >= 0)
            SYSTEM(close, handover->carried[number].copy);
}
