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
                             uint64_t site, uintptr_t stack) {
    struct node *parent = thread->cursor;
    if (UNLIKELY(
            parent != thread->timed || node->parent != parent || node->key != (key | KEY_ARMED) ||
            (node->bits | parent->bits) >= EVENT_CODE_LIMIT || !begin(thread_of(thread), stack)))
        return false;
    node->calls++;
    frame_open(thread, node, site, stack_mark_of(stack));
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
    struct action action = {.kind = kind, .call = {{function, site, stack_mark_of(stack)}, stack}};
    instance()->submit(thread, &action);
}

void profrt_hook_enter(uintptr_t function, uint64_t site, uintptr_t stack,
                       struct live_thread *thread, struct node *guess) {
    if (!try_enter(thread, guess, function, site, stack))
        submit(function, site, stack, thread, ACTION_ENTER);
}

void profrt_hook_exit(uintptr_t function, struct live_thread *thread, uintptr_t stack) {
    struct node *node = thread->cursor;
    if (node->key != (function | KEY_ARMED) || !try_exit(thread, node, stack))
        submit(function, 0, stack, thread, ACTION_EXIT);
}

static __attribute__((noinline)) void submit_saved(const struct hook_registers *saved,
                                                   struct hooks_link *link, unsigned layout,
                                                   enum action_kind kind) {
    uintptr_t stack = (uintptr_t)&saved->hook_return;
    struct frame frame = {saved->hook_return, site_of(saved->caller, saved->hook_return),
                          stack_mark_of(stack)};
    struct action action = {
        .kind = kind, .call = {frame, stack}, .value = hook_arguments_digest(saved)};
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    if (thread && thread->timed)
        instance()->submit(thread, &action);
    else
        entries_submit_unlinked(&action, link, layout);
}

void profrt_hook_fentry(const struct hook_registers *saved, struct hooks_link *link,
                        unsigned layout) {
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    uintptr_t stack = (uintptr_t)&saved->hook_return;
    uintptr_t key = saved->hook_return;
    if (LIKELY(thread)) {
        uintptr_t index =
            table_first_index((uint32_t)saved->caller, (uint32_t)key, stack_mark_of(stack));
        if (try_enter(thread, table_guess(thread, thread->cursor, index), key, site_of(0, key),
                      stack))
            return;
    }
    submit_saved(saved, link, layout, ACTION_ENTER);
}

void profrt_hook_return(const struct hook_registers *saved, struct hooks_link *link,
                        unsigned layout) {
    struct live_thread *thread = layout == HOOKS_LAYOUT ? hooks_thread(link) : NULL;
    uintptr_t stack = (uintptr_t)&saved->hook_return;
    bool returns = hook_precedes_return(saved->hook_return);
    if (LIKELY(thread && returns)) {
        /* A parent at the same mark may be a tail caller, which ends here too. */
        struct node *node = thread->cursor;
        uint32_t lowest_mark = stack_mark_of(stack) - 1;
        if (node->stack_mark - lowest_mark <= 1 && node->parent &&
            node->parent->stack_mark - lowest_mark > 1 && try_exit(thread, node, stack))
            return;
    }
    submit_saved(saved, link, layout, returns ? ACTION_RETURN : ACTION_TAIL_CALL);
}
