#include "keeper.h"

#include "handover.h"
#include "hooks.h"
#include "memory.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    STACK_SIZE = 64 << 10,
    THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                   CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID,
};

enum {
    IDLE,
    ASKED
};

enum {
    AWAKE,
    DOZING,
    HURRIED,
};

static struct keeper {
    uint32_t tid; /* the kernel clears it when the thread is gone */
    uint32_t turn, pace;
    long (*job)(void *);
    void *argument;
    long result;
    uint64_t (*chore)(), (*errand)();
    bool stopping, was_hurried;
} keeper;

/* What a keeper starts with. */
struct estate {
    char *stack, *thread_pointer;
    uint64_t (*chore)(), (*errand)();
    const struct handover *handover; /* or null, for no descriptors */
};

/* Of the keeper that was last started. */
static struct estate estate;

/* What follows the name and its tab in /proc/self/status, or an empty string. */
static const char *status_field(const char *status, const char *name) {
    for (; *status; status++) {
        size_t same = 0;
        while (name[same] && status[same] == name[same])
            same++;
        if (!name[same])
            return status + same;
    }
    return status;
}

static long next_number(const char **text) {
    long number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = number * 10 + (**text - '0');
    *text += **text == '\t';
    return number;
}

/* libc cannot tell this thread that the host has given up root, or that its last thread is gone. */
static void follow_host() {
    char status[4096];
    if (keeper_read_file("/proc/self/status", status, sizeof status) <= 0)
        return;
    const char *threads = status_field(status, "\nThreads:\t");
    keeper.stopping |= *status_field(status, "\nState:\t") == 'Z' && next_number(&threads) == 2;
    const char *users = status_field(status, "\nUid:\t");
    const char *groups = status_field(status, "\nGid:\t");
    long real = next_number(&users);
    long effective = next_number(&users);
    long saved = next_number(&users);
    if (real && effective && saved && SYSTEM(geteuid) == 0) {
        long group = next_number(&groups);
        SYSTEM(setgroups, 0, nullptr);
        SYSTEM(setresgid, group, group, group);
        SYSTEM(setresuid, real, effective, saved);
    }
}

static void serve() {
    uint64_t due_ns = 0;
    uint64_t errand_ns = 0;
    uint64_t follow_ns = system_time_ns(CLOCK_MONOTONIC) + NS_PER_SECOND / 2;
    while (!keeper.stopping) {
        if (__atomic_load_n(&keeper.turn, __ATOMIC_ACQUIRE) == ASKED) {
            keeper.result = keeper.job(keeper.argument);
            __atomic_store_n(&keeper.turn, IDLE, __ATOMIC_RELEASE);
            system_wake(&keeper.turn);
        }
        uint64_t now_ns = system_time_ns(CLOCK_MONOTONIC);
        uint64_t (*errand)() = SHARED(keeper.errand);
        bool is_round = now_ns >= due_ns || SHARED(keeper.pace) == HURRIED;
        if (errand && (is_round || now_ns >= errand_ns))
            errand_ns = now_ns + least(errand(), UINT64_MAX - now_ns);
        if (is_round) {
            uint64_t (*chore)() = SHARED(keeper.chore);
            keeper.was_hurried =
                __atomic_exchange_n(&keeper.pace, AWAKE, __ATOMIC_RELAXED) == HURRIED;
            due_ns = now_ns + (chore ? chore() : NS_PER_MS);
        }
        if (now_ns >= follow_ns) {
            follow_host();
            follow_ns = now_ns + NS_PER_SECOND / 2;
        }
        if (!keeper.stopping)
            system_wait(&keeper.turn, IDLE, (errand ? least(due_ns, errand_ns) : due_ns) - now_ns);
    }
}

static void close_descriptors_from(long first) {
#ifdef SYS_close_range
    if (SYSTEM(close_range, first, ~0U, 0) == 0)
        return;
#endif
    char status[4096];
    status[0] = '\0';
    keeper_read_file("/proc/self/status", status, sizeof status);
    const char *table_size = status_field(status, "\nFDSize:\t");
    for (long descriptor = (long)most(next_number(&table_size), 1024); descriptor-- > first;)
        SYSTEM(close, descriptor);
}

/* A short time slice lets the keeper in on time when it shares a core with a busy thread. */
static void ask_for_short_slices() {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } attributes;
    if (SYSTEM(sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime_ns = NS_PER_MS / 10;
    SYSTEM(sched_setattr, 0, &attributes, 0);
}

static long settle_in(void *shares_descriptors) {
    long result = shares_descriptors ? SYSTEM(unshare, CLONE_FILES) : 0;
    keeper.stopping = result < 0;
    if (result < 0)
        return result;
    if (estate.handover)
        handover_install(estate.handover);
    close_descriptors_from(estate.handover ? HANDOVER_LIMIT : 0);
    SYSTEM(prctl, PR_SET_NAME, "profrt");
    /* With slack, it would tend to wake along with the program's own timers. */
    SYSTEM(prctl, PR_SET_TIMERSLACK, 1);
    ask_for_short_slices();
    return 0;
}

static long wait_for_result() {
    while (__atomic_load_n(&keeper.turn, __ATOMIC_ACQUIRE) == ASKED) {
        if (!SHARED(keeper.tid))
            return -ESRCH;
        system_wait(&keeper.turn, ASKED, NS_PER_SECOND);
    }
    return keeper.result;
}

static long spawn(bool shares_descriptors) {
    keeper = (struct keeper){.turn = ASKED,
                             .job = settle_in,
                             .argument = shares_descriptors ? &keeper : nullptr,
                             .chore = estate.chore,
                             .errand = estate.errand};
    long tid = arch_clone(THREAD_FLAGS | (shares_descriptors ? CLONE_FILES : 0),
                          estate.stack + STACK_SIZE, &keeper.tid, estate.thread_pointer, serve);
    return tid < 0 ? tid : wait_for_result();
}

static long spawn_somehow() {
    /* Valgrind and QEMU know only pthread's flags, and containers may forbid unshare. */
    if (spawn(true) == 0)
        return 0;
    while (SHARED(keeper.tid))
        SYSTEM(sched_yield);
    return spawn(false);
}

long keeper_start() {
    char *stack = memory_allocate(STACK_SIZE + 2 * ARCH_PAGE_SIZE);
    if (!stack)
        return -ENOMEM;
    /* The slot is on either side of the thread pointer, depending on the processor. */
    estate = (struct estate){stack, stack + STACK_SIZE + ARCH_PAGE_SIZE};
    return spawn_somehow();
}

/* Light mode may have lent it another thread pointer. On x86-64, its own reads as null. */
static long bequeath(void *handover) {
    handover_list(handover);
    estate.handover = handover;
    estate.chore = keeper.chore;
    estate.errand = keeper.errand;
    /* These might open a descriptor that the list lacks. */
    keeper.chore = keeper.errand = nullptr;
    if (arch_thread_pointer())
        estate.thread_pointer = arch_thread_pointer();
    return 0;
}

/* As a job, it cannot be missed by a keeper that is about to wait. */
static long stop(void *) {
    keeper_stop();
    return 0;
}

/* The folder of tasks has a link for each, and two of its own. */
static bool is_only_company() {
    struct stat tasks = {};
    return keeper_is_running() && SYSTEM(newfstatat, AT_FDCWD, "/proc/self/task", &tasks, 0) == 0 &&
           tasks.st_nlink == 4;
}

static void run_without_keeper(void (*job)(void *), void *argument) {
    uint32_t tid = SHARED(keeper.tid);
    struct handover handover;
    bool has_work = keeper_call(bequeath, &handover) == 0;
    bool has_successor = has_work && handover_copy(&handover, tid);
    keeper_call(stop, nullptr);
    for (long pid = SYSTEM(getpid); SYSTEM(tgkill, pid, tid, 0) == 0;)
        SYSTEM(sched_yield);
    if (has_successor)
        handover_take_locks(&handover);
    job(argument);
    if (has_successor && spawn_somehow() < 0)
        keeper_stop();
    if (has_work)
        handover_close(&handover);
    estate.handover = nullptr;
}

void keeper_step_aside(void (*job)(void *), void *argument) {
    uint64_t mask = system_mask_signals(UINT64_MAX);
    if (is_only_company())
        run_without_keeper(job, argument);
    system_mask_signals(mask);
}

bool keeper_is_caller() {
    return SYSTEM(gettid) == keeper.tid;
}

bool keeper_is_running() {
    long pid = SYSTEM(getpid);
    return SHARED(keeper.tid) && SYSTEM(tgkill, pid, keeper.tid, 0) == 0;
}

long keeper_call(long (*job)(void *), void *argument) {
    if (keeper.stopping)
        return -ESRCH;
    if (keeper_is_caller())
        return job(argument);
    keeper.job = job;
    keeper.argument = argument;
    __atomic_store_n(&keeper.turn, ASKED, __ATOMIC_RELEASE);
    system_wake(&keeper.turn);
    return wait_for_result();
}

void keeper_repeat(uint64_t (*chore)()) {
    __atomic_store_n(&keeper.chore, chore, __ATOMIC_RELEASE);
}

void keeper_repeat_errand(uint64_t (*errand)()) {
    __atomic_store_n(&keeper.errand, errand, __ATOMIC_RELEASE);
}

static long make_system_call(void *argument) {
    const long *words = argument;
    return arch_syscall(words[0], words[1], words[2], words[3], words[4], 0, 0);
}

long keeper_system_call(long *number_and_arguments) {
    return keeper_call(make_system_call, number_and_arguments);
}

bool keeper_was_hurried() {
    return keeper.was_hurried;
}

void keeper_doze() {
    SHARED(keeper.pace) = DOZING;
}

void keeper_hurry() {
    uint32_t dozing = DOZING;
    if (SHARED(keeper.pace) == DOZING &&
        __atomic_compare_exchange_n(&keeper.pace, &dozing, HURRIED, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED))
        SYSTEM(futex, &keeper.turn, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

void keeper_stop() {
    SHARED(keeper.stopping) = true;
    system_wake(&keeper.turn);
}
