/* Timed calls, when nothing else needs doing: nearly every call in trace mode. */
#include "actions.h"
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

static __attribute__((noinline)) void submit(uintptr_t function, uint64_t site, uintptr_t stack,
                                             struct live_thread *thread, enum action_kind kind) {
    struct action action = {.kind = kind, .call = {{function, site, stack_mark_of(stack)}, stack}};
    instance()->submit(thread, &action);
}

void profrt_hook_enter(uintptr_t function, uint64_t site, uintptr_t stack,
                       struct live_thread *thread, struct node *guess) {
    struct node *parent = thread->cursor;
    if (UNLIKELY(parent != thread->timed || guess->parent != parent ||
                 guess->key != (function | KEY_ARMED) ||
                 (guess->bits | parent->bits) >= EVENT_CODE_LIMIT ||
                 !begin(thread_of(thread), stack))) {
        submit(function, site, stack, thread, ACTION_ENTER);
        return;
    }
    guess->calls++;
    frame_open(thread, guess, site, stack_mark_of(stack));
    finish(thread_of(thread), guess->bits, parent, guess);
}

void profrt_hook_exit(uintptr_t function, struct live_thread *thread, uintptr_t stack) {
    struct node *node = thread->cursor;
    if (UNLIKELY(node != thread->timed || node->key != (function | KEY_ARMED) ||
                 node->bits >= EVENT_CODE_LIMIT || !begin(thread_of(thread), stack))) {
        submit(function, 0, stack, thread, ACTION_EXIT);
        return;
    }
    thread->cursor = node->parent;
    finish(thread_of(thread), EVENT_EXIT, node, node->parent);
}
