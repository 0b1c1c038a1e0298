#include "visits.h"

#include "keeper.h"
#include "roster.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* A thread that had a processor for all but one part in so many is taken to be running. */
    IDLE_PART = 32,
    /* No more than this part of a thread's time so far goes to a sample that it was not meant for.
     */
    PASSED_ON_PART = 64,
    NAME_PERIOD = 1024, /* in visits */
};

enum activity {
    ACTIVITY_RUNNING, /* or waiting for a processor */
    ACTIVITY_BLOCKED,
    ACTIVITY_HIDDEN,
    ACTIVITY_NONE, /* a first thread that has ended, or a worker of the kernel's */
};

static void pay(struct subject *subject, struct account *account, struct payee payee) {
    charge_add(subject->thread, payee, account->owed_ticks);
    *account = (struct account){.last = payee};
}

/* The kernel's line is `running`, or ends with the stack pointer and the next instruction. */
static enum activity read_activity(const struct subject *subject, struct registers *registers) {
    char path[64];
    char line[256];
    (void)snprintf(path, sizeof path, "/proc/self/task/%u/syscall", subject->tid);
    if (keeper_read_file(path, line, sizeof line) <= 0)
        return ACTIVITY_HIDDEN;
    char *code = strrchr(line, ' ');
    char *stack = code ? memrchr(line, ' ', (size_t)(code - line)) : nullptr;
    if (!stack)
        return ACTIVITY_RUNNING;
    /* After a system call the next instruction may be another function's; after a fault, not. */
    *registers = (struct registers){.is_interrupted = line[0] == '-'};
    registers_set(registers, REGISTER_STACK, strtoull(stack, nullptr, 16));
    registers_set(registers, REGISTER_CODE, strtoull(code, nullptr, 16));
    return registers->values[REGISTER_STACK] ? ACTIVITY_BLOCKED : ACTIVITY_NONE;
}

static void sample_blocked(struct subject *subject, struct snapshot *snapshot) {
    snapshot_copy_stack(snapshot, SHARED(subject->mailbox->stack_top));
    uint64_t processor_ns = 0;
    /* The copy is worth nothing if the thread has run meanwhile. */
    subject->is_still_blocked =
        interrupt_read_clock(subject->tid, &processor_ns) && processor_ns == subject->processor_ns;
    if (subject->is_still_blocked)
        pay(subject, &subject->blocked, charge_sample(subject->thread, snapshot));
}

static void place_time(struct subject *subject, uint64_t passed_ns, uint64_t used_ns) {
    static struct snapshot snapshot;
    if (!snapshot.bytes && !(snapshot.bytes = memory_allocate(SNAPSHOT_MOST_SIZE)))
        return;
    enum activity activity = ACTIVITY_BLOCKED;
    if (subject->visits && used_ns > passed_ns - passed_ns / IDLE_PART)
        activity = ACTIVITY_RUNNING;
    else if (!subject->is_still_blocked)
        activity = read_activity(subject, &snapshot.registers);
    if (activity == ACTIVITY_HIDDEN && used_ns > passed_ns / 2)
        activity = ACTIVITY_RUNNING;
    struct account *account = activity == ACTIVITY_RUNNING ? &subject->running : &subject->blocked;
    account->owed_ticks += activity == ACTIVITY_NONE ? 0 : subject->unplaced_ticks;
    subject->unplaced_ticks = 0;
    if (activity == ACTIVITY_HIDDEN)
        pay(subject, account, charge_label(subject->thread, "[blocked]"));
    else if (activity == ACTIVITY_BLOCKED && subject->is_still_blocked)
        pay(subject, account, account->last);
    else if (activity == ACTIVITY_BLOCKED)
        sample_blocked(subject, &snapshot);
}

static void pay_sample(void *argument, const struct sample *sample) {
    struct subject *subject = argument;
    struct account *account = &subject->running;
    account->last = charge_sample(subject->thread, &sample->snapshot);
    uint64_t ticks =
        mailbox_share(subject->mailbox, sample, subject->processor_ns, account->owed_ticks);
    /* Small functions would look several times their size, so other samples get a hook's time. */
    if (account->last.is_overhead) {
        uint64_t passed_on_ns =
            most(sample->until_ns - sample->since_ns, sample->until_ns / PASSED_ON_PART);
        ticks = ticks_between(passed_on_ns / (NS_PER_MS / TICKS_PER_MS), ticks);
    }
    charge_add(subject->thread, account->last, ticks);
    account->owed_ticks -= ticks;
}

/* True when the thread is being recorded at this moment. */
static bool pass_time(struct subject *subject, uint64_t now) {
    window_state window = SHARED(live->window);
    uint64_t unpaused = most(window_unpaused_ticks(window, now), subject->unpaused_ticks);
    bool is_paused = SHARED(subject->thread->live.flags) & THREAD_PAUSED;
    subject->unplaced_ticks += is_paused ? 0 : unpaused - subject->unpaused_ticks;
    subject->unpaused_ticks = unpaused;
    subject->ticks = now;
    return !is_paused && !window_is_paused(window);
}

static void visit(struct subject *subject, uint64_t processor_ns) {
    uint64_t now = clock_ticks();
    uint64_t passed_ns = live->status.ns - subject->visited_ns;
    subject->visited_ns = live->status.ns;
    uint64_t used_ns = processor_ns - subject->processor_ns;
    subject->processor_ns = processor_ns;
    subject->is_still_blocked &= !used_ns;
    bool is_recorded = pass_time(subject, now);
    if (is_recorded)
        place_time(subject, passed_ns, used_ns);
    mailbox_empty(subject->mailbox, pay_sample, subject);
    const struct account *present =
        subject->is_still_blocked ? &subject->blocked : &subject->running;
    if (present->last.path)
        subject->thread->live.sampled_path = block_id(present->last.path);
    /* Most threads get their names at once. */
    uint64_t visits = ++subject->visits;
    if (!(visits & (visits - 1)) || visits % NAME_PERIOD == 0)
        roster_read_name(subject->thread);
}

static void settle(struct subject *subject, struct account *account) {
    /* A thread that was left out whenever it was seen, as MPI's helpers are, stays out. */
    if (!account->last.path && subject->blocked.last.path == subject->thread->tree.root)
        account->last = subject->blocked.last;
    if (account->owed_ticks)
        pay(subject, account,
            account->last.path ? account->last : charge_label(subject->thread, "[not sampled]"));
}

static bool has_thread(const struct subject *subject) {
    return subject->thread && subject->thread->live.id == subject->thread_id &&
           subject->thread->live.tid == subject->tid;
}

static void end(struct subject *subject) {
    if (subject->timer >= 0)
        SYSTEM(timer_delete, subject->timer);
    subject->timer = -1;
    if (has_thread(subject)) {
        subject->running.owed_ticks += subject->unplaced_ticks;
        mailbox_empty(subject->mailbox, pay_sample, subject);
        settle(subject, &subject->running);
        settle(subject, &subject->blocked);
    }
    subject->thread = nullptr;
}

void visits_end(struct subject *subject) {
    if (has_thread(subject)) {
        pass_time(subject, clock_ticks());
        uint64_t processor_ns = 0;
        interrupt_read_clock(subject->tid, &processor_ns);
        if (subject->is_still_blocked && processor_ns == subject->processor_ns) {
            subject->blocked.owed_ticks += subject->unplaced_ticks;
            subject->unplaced_ticks = 0;
        }
        subject->processor_ns = processor_ns;
    }
    end(subject);
}

bool visits_make() {
    bool is_late = false;
    for (struct subject *subject = subjects_first(); subject; subject = subject->next) {
        uint64_t processor_ns = 0;
        if (!subject->tid)
            continue;
        if (!interrupt_read_clock(subject->tid, &processor_ns)) {
            struct thread *thread = has_thread(subject) ? subject->thread : nullptr;
            /* It ended, on average, halfway between the last visit and this one. */
            if (thread)
                pass_time(subject, (subject->ticks + clock_ticks()) / 2);
            end(subject);
            if (thread)
                roster_retire(thread, subject->ticks);
            subjects_remove(subject);
        } else if (has_thread(subject)) {
            is_late |= mailbox_is_half_full(subject->mailbox);
            visit(subject, processor_ns);
        }
    }
    return is_late;
}
