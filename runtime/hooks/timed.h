/* Timed calls, when nothing else needs doing: nearly every call in trace mode. */
#ifndef PROFRT_TIMED_H
#define PROFRT_TIMED_H

#include "thread.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Marks the thread busy, unless it is, or something has changed, or the buffer needs attention. */
ALWAYS_INLINE bool begin(struct thread *thread, uintptr_t stack) {
    if (UNLIKELY(thread->busy | thread->alert))
        return false;
    thread->busy = stack;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (LIKELY(thread->live.fill.events < thread->timeline.quick_limit))
        return true;
    SHARED(thread->busy) = 0;
    return false;
}

ALWAYS_INLINE bool commit(struct thread *thread, struct node *spender, uint64_t delta) {
    thread->live.last_ticks += delta;
    spender->ticks += delta;
    union live_fill fill = thread->live.fill;
    uint32_t extras = events_put_delta(&thread->timeline.columns, fill.events, fill.extras, delta);
    fill.both += ((uint64_t)(extras - fill.extras) << 32) + 1;
    __atomic_store_n(&thread->live.fill.both, fill.both, __ATOMIC_RELEASE);
    __atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
    return true;
}

/* For a delta that does not fit its column, or is negative after a move to another core. */
ARCH_KEEPS_REGISTERS static __attribute__((noinline)) bool
commit_odd(struct thread *thread, struct node *spender, int64_t delta) {
    return commit(thread, spender, delta < 0 ? 0 : (uint64_t)delta);
}

/*
 * The time since the last event was `spender`'s, and from now on it is `next`'s. What needs no
 * clock comes first, which leaves few registers to keep. Always true.
 */
ALWAYS_INLINE bool finish(struct thread *thread, uint32_t code, struct node *spender,
                          struct node *next) {
    thread->timeline.columns.codes[thread->live.fill.events] = (uint16_t)code;
    thread->live.timed = next;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    uint64_t delta = clock_counter_ticks(&thread->clock) - thread->live.last_ticks;
    if (UNLIKELY(delta >= EVENT_DELTA_ESCAPE))
        return commit_odd(thread, spender, (int64_t)delta);
    return commit(thread, spender, delta);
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
    return finish(thread_of(thread), node->bits, parent, node);
}

ALWAYS_INLINE bool try_exit(struct live_thread *thread, struct node *node, uintptr_t stack) {
    if (UNLIKELY(node != thread->timed || node->bits >= EVENT_CODE_LIMIT ||
                 !begin(thread_of(thread), stack)))
        return false;
    thread->cursor = node->parent;
    return finish(thread_of(thread), EVENT_EXIT, node, node->parent);
}

#endif
