/*
 * The kernel refuses some changes of namespace to a process with two threads, so the keeper steps
 * aside for a second try. Both functions are weak, and pass everything on.
 */
#include "interposed.h"
#include "runtime.h"
#include "system.h"

#include <errno.h>
#include <sched.h>

/* After these, a process can start no thread. */
constexpr int FOR_CHILDREN = CLONE_NEWPID | 0x80 /* CLONE_NEWTIME */;
/* A thread that has gone still counts for a moment. */
constexpr int MOST_TRIES = 10;

static struct {
    typeof(unshare) *unshare;
    typeof(setns) *setns;
} next;

struct change {
    bool joins;
    int descriptor, flags;
    int error;
};

/* Early, since dlsym() is not safe in a forked child. */
__attribute__((constructor)) static void find_next() {
    next.unshare = (typeof(unshare) *)interposed_next("unshare");
    next.setns = (typeof(setns) *)interposed_next("setns");
}

static int error_of(const struct change *change) {
    if (!next.unshare || !next.setns)
        return (int)-(change->joins ? SYSTEM(setns, change->descriptor, change->flags)
                                    : SYSTEM(unshare, change->flags));
    int result =
        change->joins ? next.setns(change->descriptor, change->flags) : next.unshare(change->flags);
    return result ? errno : 0;
}

static bool may_blame_keeper(int error) {
    return error == EINVAL || error == EUSERS;
}

static void try_again(void *argument) {
    struct change *change = argument;
    for (int try = 0; try < MOST_TRIES && may_blame_keeper(change->error); try++) {
        system_sleep((uint64_t)try * NS_PER_MS / 10);
        change->error = error_of(change);
    }
}

static int make(struct change change) {
    int saved_errno = errno;
    int later = change.joins ? 0 : change.flags & FOR_CHILDREN;
    change.error = error_of(&change);
    if (may_blame_keeper(change.error) && (change.joins || change.flags != later)) {
        change.flags &= ~later;
        instance()->run_alone(try_again, &change);
        if (!change.error && later)
            change.error = error_of(&(struct change){.flags = later});
    }
    errno = change.error ? change.error : saved_errno;
    return change.error ? -1 : 0;
}

INTERPOSED int unshare(int flags) {
    return make((struct change){.flags = flags});
}

INTERPOSED int setns(int fd, int nstype) {
    return make((struct change){.joins = true, .descriptor = fd, .flags = nstype});
}
