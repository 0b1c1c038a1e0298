#include "light.h"

#include "borrowed_tls.h"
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
    REST_FACTOR = 64,
    LEAST_REST_MS = 1,
    MOST_REST_MS = 250,
};

static struct light {
    bool has_settled_in;
    uint64_t last_cost_ns, rest_ns;
    uint32_t rules_seen, code_seen;
    uint64_t unreported_error;
} light;

static bool is_light(void) {
    return settings.mode == MODE_LIGHT;
}

void light_prepare(void) {
    if (!is_light())
        return;
    libunwind_load();
    borrowed_tls_prepare();
}

static void follow_changes(void) {
    uint32_t rules_changes = SHARED(state.rules_changes);
    uint32_t code_changes = SHARED(state.code_changes);
    if (rules_changes == light.rules_seen && code_changes == light.code_seen)
        return;
    places_forget();
    libunwind_forget();
    /* A waiting sample may be of code that is on its way out. */
    for (struct subject *subject = subjects_first(); subject; subject = subject->next) {
        subject->is_still_blocked = false;
        if (code_changes != light.code_seen && SHARED(subject->mailbox->is_full))
            SHARED(subject->mailbox->is_full) = false;
    }
    light.rules_seen = rules_changes;
    light.code_seen = code_changes;
}

static void make_round(void *unused) {
    (void)unused;
    uint64_t old_error = live->status.error;
    if (!light.has_settled_in)
        libunwind_settle_in();
    light.has_settled_in = true;
    uint64_t start_ns = system_time_ns(CLOCK_THREAD_CPUTIME_ID);
    interrupt_install();
    follow_changes();
    subjects_discover();
    visits_make();
    uint64_t cost_ns = system_time_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    /* One long round is a library's symbols being read, and says nothing of the next. */
    light.rest_ns =
        least(most(least(cost_ns, light.last_cost_ns) * REST_FACTOR, LEAST_REST_MS * NS_PER_MS),
              MOST_REST_MS * NS_PER_MS);
    light.last_cost_ns = cost_ns;
    if (!old_error)
        light.unreported_error = live->status.error;
}

static uint64_t chore(void) {
    sampler_round();
    light.rest_ns = LEAST_REST_MS * NS_PER_MS;
    if (borrowed_tls_enter())
        workbench_try_on_keeper(make_round, NULL);
    return light.rest_ns;
}

static void greet(void *unused) {
    (void)unused;
    struct subject *subject = state_has_ended() ? NULL : subjects_add((uint32_t)SYSTEM(gettid));
    if (subject)
        interrupt_offer_stack(subject->mailbox);
}

void light_start(void) {
    if (!is_light())
        return;
    light = (struct light){0};
    status_set(STATUS_SAMPLED);
    status_set(STATUS_SAW_CALLS);
    long result = snapshot_check();
    if (result < 0)
        message("cannot copy stacks with process_vm_readv: %s; samples will have no callers",
                message_of_error((int)-result));
    borrowed_tls_start();
    libunwind_start();
    places_start();
    subjects_start();
    interrupt_install();
    greet(NULL);
    keeper_repeat(chore);
}

void light_stop(void) {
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

void light_greet_thread(void) {
    if (is_light())
        workbench_run_locked(greet, NULL);
}

static void release(void *unused) {
    (void)unused;
    struct subject *subject = state_has_ended() ? NULL : subjects_find((uint32_t)SYSTEM(gettid));
    if (subject)
        visits_end(subject);
}

void light_release_thread(void) {
    if (is_light())
        workbench_run_locked(release, NULL);
}

void light_start_later(bool (*start)(void)) {
    if (is_light() && !state_has_ended())
        interrupt_once(start);
}
