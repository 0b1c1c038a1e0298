#include "switches.h"

#include "clock.h"
#include "hooks.h"
#include "keeper.h"
#include "memory.h"
#include "patcher.h"
#include "rules.h"
#include "settings.h"
#include "workbench.h"

enum {
    LONG_PAUSE = 10 * TICKS_PER_MS,
    /* About ten times what it costs to turn a call off and on again. */
    PAUSE_A_SITE = 20 * TICKS_PER_US,
};

struct site {
    struct site *next;
    uintptr_t hook_return;
    struct call_switch call; /* its size is 0 when the call cannot be switched */
    bool is_unwanted;        /* for longer than a pause */
    bool is_off;
};

/* A forked child keeps all this, as it keeps the code. */
static struct {
    struct map by_return;
    struct site *newest, *tended;
    uint32_t count, resumers;
    bool has_sites, has_unwanted, has_worked, is_stuck;
    bool pause_is_long, all_off, needs_rescan;
} switches;

struct offer {
    uintptr_t hook_return;
    bool is_exit;
    struct site *site;
};

static bool is_unwanted(uintptr_t hook_return, bool is_exit) {
    if (is_exit && settings.mode == MODE_LIGHT)
        return true;
    if (!(rules_policy.kinds & (FILTER_INCLUDE | FILTER_EXCLUDE)))
        return false;
    const struct function *function = function_at(hook_return);
    bool in_focus = true;
    return function && !(function->verdict & FILTER_FOCUS) &&
           filter_decide(rules_policy, function->verdict, 0, &in_focus) == FILTER_SKIP;
}

static void take_offer(void *argument) {
    struct offer *offer = argument;
    struct site *site = map_find(&switches.by_return, offer->hook_return);
    if (!site) {
        site = memory_allocate(sizeof *site);
        if (!site || !map_put(&switches.by_return, offer->hook_return, site))
            return;
        if (!call_describe(offer->hook_return, &site->call))
            site->call.size = 0;
        /* Writing the call as it is tells whether code may be written. */
        if (site->call.size && !switches.has_worked) {
            switches.has_worked = patcher_write(site->call.address, site->call.code, 1);
            switches.is_stuck = !switches.has_worked;
        }
        site->is_unwanted = is_unwanted(offer->hook_return, offer->is_exit);
        site->hook_return = offer->hook_return;
        site->next = switches.newest;
        switches.count++;
        __atomic_store_n(&switches.newest, site, __ATOMIC_RELEASE);
    } else if (!site->is_unwanted && is_unwanted(offer->hook_return, offer->is_exit)) {
        site->is_unwanted = true;
        __atomic_store_n(&switches.needs_rescan, true, __ATOMIC_RELEASE);
    }
    switches.has_unwanted |= site->is_unwanted;
    offer->site = site;
}

bool switches_offer(uintptr_t hook_return, bool is_exit, bool is_paused) {
    if (!switches.has_sites)
        switches.has_sites = true;
    bool all_off = is_paused && SHARED(switches.all_off);
    if (switches.is_stuck || !(all_off || is_unwanted(hook_return, is_exit)))
        return false;
    struct offer offer = {hook_return, is_exit, map_find(&switches.by_return, hook_return)};
    if (!offer.site || (!all_off && !offer.site->is_unwanted))
        workbench_run_locked(take_offer, &offer);
    return offer.site && offer.site->call.size && !switches.is_stuck &&
           (all_off || offer.site->is_unwanted);
}

bool switches_are_stuck(void) {
    return switches.is_stuck;
}

bool switches_note_pause(uint64_t ticks, bool (*is_still_paused)(void)) {
    if (!switches.has_sites || switches.is_stuck || switches.all_off ||
        ticks < LONG_PAUSE + (uint64_t)switches.count * PAUSE_A_SITE)
        return false;
    /* Either a resuming thread sees this store, or the next two loads see that thread. */
    __atomic_store_n(&switches.pause_is_long, true, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&switches.resumers, __ATOMIC_SEQ_CST) || !is_still_paused())
        return false;
    switches.all_off = switches.needs_rescan = true;
    return true;
}

bool switches_tend(void) {
    if (__atomic_exchange_n(&switches.needs_rescan, false, __ATOMIC_ACQUIRE))
        switches.tended = NULL;
    struct site *newest = __atomic_load_n(&switches.newest, __ATOMIC_ACQUIRE);
    for (struct site *site = newest; site != switches.tended; site = site->next)
        if (site->call.size && !site->is_off && (switches.all_off || site->is_unwanted)) {
            site->is_off = true;
            if (!patcher_switch(&site->call, false))
                site->call.size = 0;
        }
    switches.tended = newest;
    return switches.all_off || switches.has_unwanted;
}

static long turn_on(void *also_unwanted) {
    bool any = switches.all_off;
    switches.all_off = switches.pause_is_long = false;
    for (struct site *site = switches.newest; site; site = site->next) {
        any |= site->is_unwanted && also_unwanted;
        site->is_unwanted &= !also_unwanted;
        if (site->is_off && !site->is_unwanted && site->call.size)
            patcher_switch(&site->call, true);
        site->is_off &= site->is_unwanted;
    }
    patcher_publish();
    return any;
}

static void end_pause(void *any) {
    *(bool *)any = keeper_call(turn_on, NULL) > 0;
}

bool switches_begin_resume(void) {
    bool any = false;
    __atomic_fetch_add(&switches.resumers, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&switches.pause_is_long, __ATOMIC_SEQ_CST))
        workbench_run_locked(end_pause, &any);
    return any;
}

void switches_end_resume(void) {
    __atomic_fetch_sub(&switches.resumers, 1, __ATOMIC_SEQ_CST);
}

bool switches_reconsider(void) {
    if (!switches.has_unwanted)
        return false;
    switches.has_unwanted = false;
    return keeper_call(turn_on, &switches) > 0;
}

void switches_start(void) {
    switches.resumers = 0;
    switches.needs_rescan = true;
}

void switches_forget(uintptr_t start, uintptr_t end) {
    for (struct site *site = switches.newest; site; site = site->next)
        if (site->hook_return >= start && site->hook_return < end) {
            map_put(&switches.by_return, site->hook_return, NULL);
            SHARED(site->call.size) = 0;
            site->hook_return = 0;
        }
}
