#include "light.h"

#include "borrowed_tls.h"
#include "history.h"
#include "interrupt.h"
#include "keeper.h"
#include "libunwind_step.h"
#include "message.h"
#include "places.h"
#include "sampler.h"
#include "settings.h"
#include "state.h"
#include "subjects.h"
#include "visits.h"
#include "workbench.h"

enum {
    /* Rounds take no more than one part in so many of a core, however many threads there are. */
    REST_FACTOR = 125,
    /* While samples pile up. */
    LATE_REST_FACTOR = 50,
    /* While threads come and go, since one that ends before it is found is missed. */
    HURRIED_REST_FACTOR = 20,
    HURRY_TICKS = 100 * TICKS_PER_MS,
    LEAST_REST_NS = 2000000,
    MOST_REST_NS = 250000000,
    ROUNDS_AVERAGED = 16,
    OUTLIER_FACTOR = 4,
};

static struct light {
    long pid;
    bool has_settled_in, is_late;
    uint64_t used_ns, cost_ns; /* of the keeper's processor: so far, and for a round */
    uint64_t hurried_until;
    uint32_t rules_seen, code_seen;
    uint64_t unreported_error;
} light;

static bool is_light() {
    return settings.mode == MODE_LIGHT;
}

void light_prepare() {
    if (!is_light())
        return;
    libunwind_load();
    borrowed_tls_prepare();
}

static void follow_changes() {
    uint32_t rules_changes = SHARED(state.rules_changes);
    uint32_t code_changes = SHARED(state.code_changes);
    if (rules_changes == light.rules_seen && code_changes == light.code_seen)
        return;
    places_forget();
    libunwind_forget();
    /* A waiting sample may be of code that is on its way out. */
    for (struct subject *subject = subjects_first(); subject; subject = subject->next) {
        subject->is_still_blocked = false;
        if (code_changes != light.code_seen)
            mailbox_empty(subject->mailbox, nullptr, nullptr);
    }
    light.rules_seen = rules_changes;
    light.code_seen = code_changes;
}

static void make_round(void *) {
    uint64_t old_error = live->status.error;
    if (!light.has_settled_in)
        libunwind_settle_in();
    light.has_settled_in = true;
    interrupt_install();
    follow_changes();
    light.is_late = visits_make();
    /* After the visits drop ended threads, one of which would hide a new one in the count. */
    if (subjects_discover())
        light.hurried_until = clock_ticks() + HURRY_TICKS;
    if (history_is_due(clock_ticks()))
        history_take_all();
    if (!old_error)
        light.unreported_error = live->status.error;
}

/*
 * The rest follows the cost slowly, so that it says nothing of what the threads did last. One long
 * round is a library's symbols being read, and counts for little.
 */
static uint64_t choose_rest_ns() {
    uint64_t used_ns = system_time_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t cost_ns = least(used_ns - light.used_ns, OUTLIER_FACTOR * light.cost_ns);
    light.used_ns = used_ns;
    light.cost_ns = (light.cost_ns * (ROUNDS_AVERAGED - 1) + cost_ns) / ROUNDS_AVERAGED;
    light.cost_ns = most(light.cost_ns, LEAST_REST_NS / REST_FACTOR);
    uint64_t factor = light.is_late ? LATE_REST_FACTOR : REST_FACTOR;
    factor = clock_ticks() < light.hurried_until ? HURRIED_REST_FACTOR : factor;
    return least(most(light.cost_ns * factor, LEAST_REST_NS), MOST_REST_NS);
}

static uint64_t chore() {
    sampler_round();
    if (borrowed_tls_enter())
        workbench_try_on_keeper(make_round, nullptr);
    return choose_rest_ns();
}

static void greet(void *) {
    /* A vfork child shares this memory, but not the timers. */
    if (state_has_ended() || SYSTEM(getpid) != light.pid)
        return;
    struct subject *subject = subjects_add((uint32_t)SYSTEM(gettid), 0);
    if (subject)
        interrupt_offer_stack(subject->mailbox);
}

void light_start() {
    if (!is_light())
        return;
    light = (struct light){.pid = SYSTEM(getpid)};
    status_set(STATUS_SAMPLED);
    status_set(STATUS_SAW_CALLS);
    long result = snapshot_check();
    if (result < 0)
        message("cannot copy stacks with process_vm_readv: %s; samples will have no callers",
                message_of_error((int)-result));
    if (ARCH_HAS_INLINE_HOOKS)
        slot_create_for_counters();
    borrowed_tls_start();
    libunwind_start();
    places_start();
    subjects_start();
    interrupt_install();
    greet(nullptr);
    keeper_repeat(chore);
}

void light_stop() {
    if (!is_light())
        return;
    follow_changes();
    for (struct subject *subject = subjects_first(); subject; subject = subject->next)
        visits_end(subject);
    /* The keeper has no stderr. */
    if (light.unreported_error) {
        live->status.error = 0;
        blocks_report_error(-(long)light.unreported_error);
    }
}

void light_greet_thread() {
    if (is_light())
        workbench_run_locked(greet, nullptr);
}

static void release(void *) {
    struct subject *subject = state_has_ended() ? nullptr : subjects_find((uint32_t)SYSTEM(gettid));
    if (subject)
        visits_end(subject);
}

void light_release_thread() {
    if (is_light())
        workbench_run_locked(release, nullptr);
}

void light_start_later(bool (*start)()) {
    if (is_light() && !state_has_ended())
        interrupt_once(start);
}
