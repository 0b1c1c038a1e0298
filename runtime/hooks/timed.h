/* Timed calls, when nothing else needs doing: nearly every call in trace mode. */
#ifndef PROFRT_TIMED_H
#define PROFRT_TIMED_H

#include "thread.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Marks the thread busy, unless it is, or something has changed, or the buffer needs attention. */
ALWAYS_INLINE bool begin(struct thread *thread, uintptr_t stack) {
    if (UNLIKELY(SHARED(thread->busy) | SHARED(thread->alert)))
        return false;
    SHARED(thread->busy) = stack_mark_of(stack) | 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (LIKELY(thread->live.fill.events < thread->timeline.quick_limit))
        return true;
    SHARED(thread->busy) = 0;
    return false;
}

/* The time since the last event was `spender`'s, and from now on it is `next`'s. */
ALWAYS_INLINE void finish(struct thread *thread, uint32_t code, struct node *spender,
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

ALWAYS_INLINE bool try_enter(struct live_thread *thread, struct node *node, uintptr_t key,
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

ALWAYS_INLINE bool try_exit(struct live_thread *thread, struct node *node, uintptr_t stack) {
    if (UNLIKELY(node != thread->timed || node->bits >= EVENT_CODE_LIMIT ||
                 !begin(thread_of(thread), stack)))
        return false;
    thread->cursor = node->parent;
    finish(thread_of(thread), EVENT_EXIT, node, node->parent);
    return true;
}

#endif
