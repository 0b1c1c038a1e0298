/* Timed calls, when nothing else needs doing: nearly every call in trace mode. */
#include "entries.h"
#include "runtime.h"

/* Marks the thread busy, unless it is, or something has changed, or the buffer needs attention. */
static inline bool begin(struct thread *thread, uintptr_t stack) {
    if (UNLIKELY(thread->attention))
        return false;
    SHARED(thread->busy) = stack_mark_of(stack) | 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (LIKELY(thread->live.fill.events < thread->timeline.quick_limit))
        return true;
    SHARED(thread->busy) = 0;
    return false;
}

/* The time since the last event was `spender`'s, and from now on it is `next`'s. */
static inline void finish(struct thread *thread, uint32_t code, struct node *spender,
                          struct node *next) {
    uint64_t now = clock_counter_ticks(&thread->clock);
    int64_t delta = (int64_t)(now - thread->live.last_ticks);
    if (UNLIKELY(delta < 0))
        delta = 0;
    thread->live.last_ticks += (uint64_t)delta;
    spender->ticks += (uint64_t)delta;
    union live_fill fill = thread->live.fill;
    fill.extras =
        events_put_code(&thread->timeline.columns, fill.events, fill.extras, code, (uint64_t)delta);
    __atomic_store_n(&thread->live.fill.both, ((uint64_t)fill.extras << 32) + fill.events + 1,
                     __ATOMIC_RELEASE);
    thread->live.timed = next;
    __atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
}

static inline bool try_enter(struct live_thread *thread, struct node *node, uintptr_t key,
                             uint64_t site, uint32_t stack_mark, uintptr_t stack) {
    struct node *parent = thread->cursor;
    if (UNLIKELY(
            parent != thread->timed || node->parent != parent || node->key != (key | KEY_ARMED) ||
            (node->bits | parent->bits) >= EVENT_CODE_LIMIT || !begin(thread_of(thread), stack)))
        return false;
    node->calls++;
    frame_open(thread, node, site, stack_mark);
    finish(thread_of(thread), node->bits, parent, node);
    return true;
}

static inline bool try_exit(struct live_thread *thread, struct node *node, uintptr_t stack) {
    if (UNLIKELY(node != thread->timed || node->bits >= EVENT_CODE_LIMIT ||
                 !begin(thread_of(thread), stack)))
        return false;
    thread->cursor = node->parent;
    finish(thread_of(thread), EVENT_EXIT, node, node->parent);
    return true;
}

static __attribute__((noinline)) void submit(uintptr_t function, uint64_t site, uintptr_t stack,
                                             struct live_thread *thread, enum action_kind kind) {
    struct action action = {.kind = kind,
                            .call = {{function, site, stack_mark_of(stack)},
                                     stack,
                                     table_first_index(site_caller(site), site, stack)}};
    instance()->submit(thread, &action);
}

void profrt_hook_enter(uintptr_t function, uint64_t site, uintptr_t stack,
                       struct live_thread *thread, struct node *guess) {
    if (!try_enter(thread, guess, function, site, stack_mark_of(stack), stack))
        submit(function, site, stack, thread, ACTION_ENTER);
}

void profrt_hook_exit(uintptr_t function, struct live_thread *thread, uintptr_t stack) {
    struct node *node = thread->cursor;
    if (node->key != (function | KEY_ARMED) || !try_exit(thread, node, stack))
        submit(function, 0, stack, thread, ACTION_EXIT);
}

static __attribute__((noinline)) void submit_saved(struct hook_registers *saved,
                                                   struct hooks_link *link, unsigned layout,
                                                   enum action_kind kind) {
    uintptr_t site = (uintptr_t)&saved->caller;
    struct action action;
    action.kind = kind;
    action.is_late = action.now.is_known = false;
    action.is_tail_call = kind == ACTION_ENTER && saved->tail_call_mark == TAIL_CALL_MARK;
    action.call = (struct call){{saved->hook_return, site, 0},
                                (uintptr_t)&saved->hook_return,
                                table_first_index(saved->caller, saved->hook_return, site)};
    action.value = hook_arguments_digest(saved);
    saved->tail_call_mark = 0;
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    if (thread && thread->timed)
        instance()->submit(thread, &action);
    else
        entries_submit_unlinked(&action, link, layout);
}

void profrt_hook_fentry(struct hook_registers *saved, struct hooks_link *link, unsigned layout) {
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    uintptr_t site = (uintptr_t)&saved->caller;
    uintptr_t key = saved->hook_return;
    if (UNLIKELY(!thread) ||
        !try_enter(thread,
                   table_guess(thread, thread->cursor, table_first_index(saved->caller, key, site)),
                   key, site | KEY_ARMED, 0, site))
        submit_saved(saved, link, layout, ACTION_ENTER);
}

/* True when all is done: the frame and any tail callers have ended, or it stays for a tail call. */
static inline bool try_return(struct live_thread *thread, struct hook_registers *saved) {
    uintptr_t slot = (uintptr_t)&saved->caller;
    struct node *node = thread->cursor;
    if (!hook_precedes_return(saved->hook_return)) {
        saved->tail_call_mark = TAIL_CALL_MARK;
        return frame_of(node).site == slot && call_jumps_to_entry(saved->hook_return);
    }
    /* The static chain puts an entry a word lower. */
    if ((slot | KEY_ARMED) - node->site > sizeof slot || !try_exit(thread, node, slot))
        return false;
    while (UNLIKELY(frame_of(thread->cursor).site == slot))
        if (!try_exit(thread, thread->cursor, slot))
            return false;
    return true;
}

void profrt_hook_return(struct hook_registers *saved, struct hooks_link *link, unsigned layout) {
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    if (UNLIKELY(!thread) || !try_return(thread, saved))
        submit_saved(saved, link, layout,
                     hook_precedes_return(saved->hook_return) ? ACTION_RETURN : ACTION_TAIL_CALL);
}
