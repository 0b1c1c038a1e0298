#include "sampler.h"

#include "folding.h"
#include "keeper.h"
#include "physical.h"
#include "roster.h"
#include "settings.h"
#include "state.h"
#include "tree.h"
#include "watch.h"

enum {
    /* With many threads, rounds are fewer and count for more. */
    THREADS_A_MS = 512,
    IDLE_PERIOD_MS = 20,
    BUSY_TICKS = 100 * TICKS_PER_MS,
    COPY_PERIOD_MS = 500,
    FIRST_REFILL = 8 * TICKS_PER_MS,
    LONGEST_REFILL_PERIOD = 4 * TICKS_PER_SECOND,
};

static struct sampler {
    uint32_t weight;
    uint64_t copy_due_ns, refill_due;
} sampler;

static void sample(struct thread *thread, uint64_t now) {
    struct node *timed = SHARED(thread->live.timed);
    struct node *cursor = physical_sure_cursor(thread);
    bool has_left_timed_call = physical_awaits_tail_call(thread) && thread->tail.is_timed;
    if (cursor->bits & NODE_SPARE && tree_tally_of(cursor) && thread->recording)
        tree_tally_of(cursor)->samples += sampler.weight;
    struct node *path = path_of(cursor);
    struct node *timed_path = path_of(timed);
    thread->live.sampled_path = block_id(path);
    /* Inside the runtime, or before it has heard of a pause, the two frames may not fit. */
    if (SHARED(thread->busy) || SHARED(thread->live.timed) != timed || !thread->recording ||
        thread->live.window != SHARED(live->window) || settings.mode != MODE_AUTO)
        return;
    if (path == timed_path || has_left_timed_call) {
        path->samples.own += sampler.weight;
    } else {
        path->samples.folded += sampler.weight;
        timed_path->samples.lent += sampler.weight;
        watch_thread(thread, cursor, timed, now);
    }
}

uint64_t sampler_round(void) {
    uint64_t now = 0;
    uint64_t now_ns = 0;
    clock_calibrate(&now, &now_ns);
    live->status.ticks = now;
    live->status.ns = now_ns;
    uint32_t threads = 0;
    uint32_t busy_threads = 0;
    for (struct thread *thread = roster_first(); thread; thread = thread->next) {
        busy_threads += ticks_between(thread->live.last_ticks, now) < BUSY_TICKS;
        if (!(SHARED(thread->live.flags) & THREAD_ENDED) && settings.mode != MODE_LIGHT) {
            sample(thread, now);
            threads++;
        }
    }
    folding_set_price(now, busy_threads);
    /* In an emptied table, the calls that are hot now come first and get the best places. */
    if (now >= sampler.refill_due) {
        sampler.refill_due = now + least(2 * now, LONGEST_REFILL_PERIOD);
        state_announce(&state.code_changes);
    }
    if (now_ns >= sampler.copy_due_ns) {
        sampler.copy_due_ns = now_ns + COPY_PERIOD_MS * NS_PER_MS;
        /* The next write by a thread that can speak will meet the same error. */
        if (disk_refresh_copy() < 0)
            status_set(STATUS_UNSAVED);
    }
    bool needs_samples = settings.mode == MODE_AUTO || status_has(STATUS_PATHS_MERGED);
    needs_samples |= state_tend_switches(now);
    sampler.weight = 1 + threads / THREADS_A_MS;
    return (needs_samples ? sampler.weight : IDLE_PERIOD_MS) * NS_PER_MS;
}

void sampler_start(void) {
    sampler =
        (struct sampler){.weight = 1, .copy_due_ns = 10 * NS_PER_MS, .refill_due = FIRST_REFILL};
    clock_calibrate(&live->status.ticks, &live->status.ns);
    keeper_repeat(sampler_round);
}

static long do_nothing(void *unused) {
    (void)unused;
    return 0;
}

void sampler_stop(void) {
    keeper_repeat(NULL);
    /* Once the keeper answers, no round is under way. */
    keeper_call(do_nothing, NULL);
}
