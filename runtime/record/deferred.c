#include "deferred.h"

#include "physical.h"
#include "rules.h"
#include "settings.h"
#include "tallies.h"

#include <signal.h>

enum {
    CAPACITY = 1 << 16
};

struct waiting {
    struct action action;
    struct tally *tally;
};

struct deferred {
    uint64_t added, done;
    struct waiting queue[CAPACITY];
};

bool deferred_finds_hook_abandoned(const struct thread *thread, const struct action *action) {
    if (action->kind == ACTION_END)
        return true;
    uintptr_t stack = action->call.stack;
    if (action->kind == ACTION_ENTER)
        stack = repair_return_slot(thread, &action->call, nullptr);
    if (stack_depth(thread, stack_mark_of(stack)) >
        stack_depth(thread, stack_mark_of(thread->busy)) +
            ARCH_SIGNAL_FRAME_SIZE / sizeof(uintptr_t))
        return false;
    stack_t alternate = {};
    SYSTEM(sigaltstack, nullptr, &alternate);
    return !(alternate.ss_flags & SS_ONSTACK);
}

/* A guess from the function alone, which stands only if the call never gets its place. */
static struct tally *count_meanwhile(const struct thread *thread, uintptr_t key) {
    if (!thread->recording || thread->live.cursor->bits & NODE_DROPS)
        return nullptr;
    struct function *function = function_of_key(key);
    bool in_focus = path_of(thread->live.cursor) != thread->tree.root;
    if (function && filter_decide(rules_policy, function->verdict, 0, &in_focus) != FILTER_KEEP)
        return nullptr;
    return tallies_count_shared(function);
}

void deferred_add(struct thread *thread, const struct action *action) {
    thread_alert(thread);
    struct tally *tally =
        action->kind == ACTION_ENTER ? count_meanwhile(thread, action->call.frame.key) : nullptr;
    struct deferred *none = nullptr;
    if (!thread->deferred)
        __atomic_compare_exchange_n(&thread->deferred, &none, memory_allocate(sizeof *none), false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    struct deferred *deferred = SHARED(thread->deferred);
    uint64_t index =
        deferred ? __atomic_fetch_add(&deferred->added, 1, __ATOMIC_RELAXED) : CAPACITY;
    if (index >= CAPACITY) {
        if (tally)
            status_set(STATUS_PATHS_MERGED);
        if (tally && settings.mode == MODE_TRACE)
            STATUS_ADD(lost_events, 2);
        return;
    }
    struct waiting *waiting = &deferred->queue[index];
    waiting->action.call = action->call;
    waiting->action.value = action->value;
    waiting->action.is_late = true;
    waiting->action.is_tail_call = action->is_tail_call;
    waiting->action.now = moment_at(clock_ticks());
    waiting->tally = tally;
    __atomic_store_n(&waiting->action.kind, action->kind, __ATOMIC_RELEASE);
}

void deferred_perform(struct thread *thread) {
    struct deferred *deferred = SHARED(thread->deferred);
    uint64_t added = deferred ? SHARED(deferred->added) : 0;
    if (!added)
        return;
    const struct node *interrupted = thread->live.cursor;
    do {
        while (deferred->done < least(added, CAPACITY)) {
            struct waiting *waiting = &deferred->queue[deferred->done++];
            if (waiting->action.kind == ACTION_ENTER && waiting->tally)
                __atomic_fetch_sub(&waiting->tally->calls, 1, __ATOMIC_RELAXED);
            action_perform(thread, &waiting->action);
            waiting->action.kind = ACTION_NONE;
        }
    } while (!__atomic_compare_exchange_n(&deferred->added, &added, 0, false, __ATOMIC_ACQ_REL,
                                          __ATOMIC_RELAXED));
    deferred->done = 0;
    if (physical_awaits_tail_call(thread))
        physical_settle_tail_call(thread, nullptr);
    if (added > CAPACITY)
        frames_close_to(thread, interrupted, &(struct moment){});
}
