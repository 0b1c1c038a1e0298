/*
 * Frames of code that is instrumented after inlining. Each has a return address of its own on the
 * stack, by which its exit is matched. A tail call stays on that address, and so forms a chain.
 */
#ifndef PROFRT_PHYSICAL_H
#define PROFRT_PHYSICAL_H

#include "actions.h"

/* For ACTION_RETURN and ACTION_TAIL_CALL. */
void physical_leave(struct thread *thread, struct action *action);

/*
 * After a tail call, the next action tells whether it went to instrumented code. If so, that action
 * is an entry and gets `is_tail_call`; else the chain has ended. `action` may be NULL.
 */
void physical_settle_tail_call(struct thread *thread, struct action *action);

/* True when this new frame has the return address of the innermost open one. */
bool physical_goes_on(const struct thread *thread, const struct frame *frame);

/* Before a tail call gets its node: an endless chain must not grow the tree. */
void physical_shorten_chain(struct thread *thread, uintptr_t key, struct moment *now);

/* Ends the chain at the cursor, since its tail call gets no frame. */
void physical_end_chain(struct thread *thread, struct moment *now);

static inline bool physical_awaits_tail_call(const struct thread *thread) {
    return thread->live.cursor == &thread->tail.limbo;
}

/* From any thread. The innermost frame that is open whatever comes of a tail call. */
static inline struct node *physical_sure_cursor(const struct thread *thread) {
    struct node *cursor = SHARED(thread->live.cursor);
    return cursor == &thread->tail.limbo ? SHARED(thread->tail.outer) : cursor;
}

#endif
