#include "roster.h"

#include "actions.h"
#include "budget.h"
#include "journal.h"
#include "keeper.h"
#include "notes.h"
#include "physical.h"
#include "slot.h"
#include "state.h"
#include "table.h"
#include "teams.h"
#include "timeline.h"
#include "tree.h"
#include "workbench.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>

enum {
    VACANCIES_TRIED = 4,
    PATIENCE_MS = 200,
};

extern void *__libc_stack_end;

static struct roster {
    struct thread *all;
    struct thread *first_vacant, *last_vacant;
    struct map by_tid;
    uint32_t last_id;
} roster;

void roster_start() {
    roster = (struct roster){};
}

struct thread *roster_first() {
    return __atomic_load_n(&roster.all, __ATOMIC_ACQUIRE);
}

static void queue_vacancy(void *argument) {
    struct thread *thread = argument;
    thread->is_queued = true;
    thread->next_vacant = nullptr;
    *(roster.first_vacant ? &roster.last_vacant->next_vacant : &roster.first_vacant) = thread;
    roster.last_vacant = thread;
}

/* A state is free only once its thread is gone: till then it may come back for a destructor. */
static struct thread *take_vacancy() {
    for (int i = 0; i < VACANCIES_TRIED && roster.first_vacant; i++) {
        struct thread *thread = roster.first_vacant;
        roster.first_vacant = thread->next_vacant;
        thread->is_queued = false;
        long pid = SYSTEM(getpid);
        if (SYSTEM(tgkill, pid, thread->live.tid, 0) == -ESRCH)
            return thread;
        queue_vacancy(thread);
    }
    return nullptr;
}

static void store(struct thread *thread) {
    struct live_image image = blocks_image();
    struct record record;
    timeline_flush(thread);
    for (struct live_block *block = thread->tree.path_blocks.first; block && block->used;
         block = block->next)
        if (live_rows_record(&image, block, &record))
            journal_put(&record);
    record = live_thread_record(&image, &thread->live);
    journal_put(&record);
}

static bool renew(struct thread *thread, uint64_t now) {
    SHARED(thread->live.id) = 0;
    if (!tree_start(thread, roster.last_id + 1))
        return false;
    thread->live.cursor = thread->live.timed = thread->tree.root;
    thread->live.start_ticks = now;
    thread->live.flags = THREAD_ENDED;
    thread->live.sampled_path = 0;
    tables_clear(thread);
    timeline_start(thread, now);
    __atomic_store_n(&thread->live.id, ++roster.last_id, __ATOMIC_RELEASE);
    return true;
}

static struct thread *create(uint64_t now) {
    struct live_block *block =
        blocks_allocate(BLOCK_THREAD, sizeof *block + sizeof(struct thread), NEED_COUNTS);
    struct thread *thread = block ? live_block_contents(block) : nullptr;
    if (!thread || !renew(thread, now))
        return nullptr;
    thread->live.table = slot_blank.table;
    thread->clock = clock_counter;
    thread->next = roster.all;
    __atomic_store_n(&roster.all, thread, __ATOMIC_SEQ_CST);
    return thread;
}

static struct thread *reuse(struct thread *thread, uint64_t now) {
    if (map_find(&roster.by_tid, thread->live.tid) == thread)
        map_put(&roster.by_tid, thread->live.tid, nullptr);
    /* With no room to store one thread's profile, the next adds to it. */
    if (live->status.error || budget_room(NEED_TIMELINE) < budget_for_blocks(BLOCK_SHADOWS)) {
        thread->live.flags = THREAD_ENDED | THREAD_SHARED;
        return thread;
    }
    store(thread);
    return renew(thread, now) ? thread : nullptr;
}

/* glibc puts a thread's descriptor at the top of its stack. */
static uintptr_t stack_top_above(uintptr_t stack) {
    uintptr_t descriptor = (uintptr_t)arch_thread_pointer();
    uintptr_t main_top = (uintptr_t)__libc_stack_end;
    return descriptor - stack < main_top - stack ? descriptor : main_top;
}

static struct thread *claim(uint32_t tid, uint64_t now) {
    struct thread *thread = take_vacancy();
    thread = thread ? reuse(thread, now) : create(now);
    if (!thread)
        return nullptr;
    map_put(&roster.by_tid, tid, thread);
    map_clear(&thread->suspended);
    thread->displaced_regions = 0;
    thread->teams.own = nullptr;
    thread->teams.joined = nullptr;
    thread->live.tid = tid;
    thread->is_leaving = thread->has_name = thread->nests_stacks = false;
    return thread;
}

struct thread *roster_adopt(uint32_t tid, uint64_t now) {
    struct thread *thread = map_find(&roster.by_tid, tid);
    if (!thread && (thread = claim(tid, now))) {
        thread->is_adopted = true;
        state_join(thread, now);
        thread->live.flags &= ~(uint32_t)THREAD_ENDED;
    }
    return thread;
}

void roster_retire(struct thread *thread, uint64_t now) {
    map_put(&roster.by_tid, thread->live.tid, nullptr);
    if (thread->live.flags & THREAD_ENDED)
        return;
    timeline_skip(thread, now);
    if (!thread->is_queued)
        queue_vacancy(thread);
    thread->live.flags |= THREAD_ENDED;
}

struct thread *roster_attach_at(uint64_t now, uintptr_t stack) {
    uint32_t tid = (uint32_t)SYSTEM(gettid);
    struct thread *thread = map_find(&roster.by_tid, tid);
    if (!thread || !(thread->live.flags & THREAD_ENDED)) {
        thread = thread && thread->is_adopted ? thread : claim(tid, now);
        if (!thread)
            return nullptr;
        thread->is_adopted = false;
        thread->stack_top = stack_top_above(stack);
        SYSTEM(prctl, PR_GET_NAME, thread->live.name);
        slot_keep(slot_get());
    }
    state_join(thread, now);
    thread->live.flags &= ~(uint32_t)THREAD_ENDED;
    workbench_current()->thread = &thread->live;
    return thread;
}

/* A signal handler may have been first. */
static void attach(void *stack) {
    if (!workbench_current()->thread && !state_has_ended())
        roster_attach_at(clock_ticks(), (uintptr_t)stack);
}

struct thread *roster_attach() {
    workbench_run_locked(attach, __builtin_frame_address(0));
    struct live_thread *thread = slot_get();
    return thread && !slot_is_muted(thread) ? thread_of(thread) : nullptr;
}

static void leave(void *argument) {
    struct thread *thread = argument;
    if (!thread->has_name)
        SYSTEM(prctl, PR_GET_NAME, thread->live.name);
    if (!thread->is_queued)
        queue_vacancy(thread);
    thread->live.flags |= THREAD_ENDED;
    workbench_current()->thread = nullptr;
}

void roster_leave_if_idle(struct thread *thread) {
    if (thread->live.cursor == thread->tree.root)
        workbench_run_locked(leave, thread);
    else
        thread_alert(thread);
}

void roster_on_thread_end(void *value) {
    struct thread *thread = value;
    if (slot_is_muted(value) || state_has_ended())
        return;
    slot_set(value);
    thread->is_leaving = true;
    action_submit(thread, &(struct action){.kind = ACTION_END, .call.stack = (uintptr_t)&thread});
}

void roster_read_name(struct thread *thread) {
    char path[64];
    char name[LIVE_NAME_SIZE];
    (void)snprintf(path, sizeof path, "/proc/self/task/%u/comm", thread->live.tid);
    long size = keeper_read_file(path, name, sizeof name);
    if (size > 0 && !SHARED(thread->has_name)) {
        name[size - 1] = '\0';
        memcpy(thread->live.name, name, (size_t)size);
    }
}

/* The thread's own hooks now stop short of its state, so this thread may act for it. */
static void finish(struct thread *thread, uint64_t ticks) {
    struct moment now = moment_at(ticks);
    if (physical_awaits_tail_call(thread))
        physical_settle_tail_call(thread, nullptr);
    if (thread->busy)
        state_recover(thread);
    if (teams_has_ended(thread))
        teams_leave(thread, &now);
    state_follow(thread, &now);
    notes_release(thread, ticks);
    thread_alert(thread);
    frames_stop_timing(thread, ticks);
    timeline_skip(thread, ticks);
    thread->live.flags |= THREAD_ENDED;
}

void roster_finish() {
    struct live_thread *own = workbench_current()->thread;
    uint64_t deadline_ns = system_time_ns(CLOCK_MONOTONIC) + PATIENCE_MS * NS_PER_MS;
    arch_fence_after_atomic();
    for (struct thread *thread = roster_first(); thread; thread = thread->next)
        while (&thread->live != own && __atomic_load_n(&thread->busy, __ATOMIC_ACQUIRE) &&
               system_time_ns(CLOCK_MONOTONIC) < deadline_ns)
            system_sleep(NS_PER_MS / 10);
    workbench_lock();
    clock_calibrate(&live->status.ticks, &live->status.ns);
    journal_begin_end();
    for (struct thread *thread = roster_first(); thread; thread = thread->next) {
        bool is_running = !(thread->live.flags & THREAD_ENDED);
        if (is_running && !thread->has_name && &thread->live == own)
            SYSTEM(prctl, PR_GET_NAME, thread->live.name);
        else if (is_running && !thread->has_name)
            roster_read_name(thread);
        /* A thread that is still in the runtime is stored as a crash would leave it. */
        if (is_running && (&thread->live == own || !thread->busy))
            finish(thread, live->status.ticks);
        if (thread->live.id)
            store(thread);
    }
    workbench_unlock();
}
