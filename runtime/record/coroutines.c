#include "coroutines.h"

enum {
    MOST_PLACES = 1 << 18,
};

/* It is found by the stack marks of its two innermost physical frames. */
struct suspended {
    struct buffer buffer;
    struct frame_list list;
};

static uint64_t place_key(uint32_t stack_mark) {
    return (uint64_t)stack_mark + 1;
}

static void set_aside(struct thread *thread, const struct node *inner, const struct node *outer) {
    struct suspended *suspended = map_find(&thread->suspended, place_key(mark_of(inner)));
    struct map_table *places = thread->suspended.table;
    if (!suspended && (!places || places->used < MOST_PLACES))
        suspended = memory_allocate(sizeof *suspended);
    if (!suspended)
        return;
    suspended->list = frames_save(inner, outer, &suspended->buffer);
    map_put(&thread->suspended, place_key(mark_of(inner)), suspended);
    /* An exit hook may be a tail call, and the first hook seen may be the caller's. */
    uint32_t inner_mark = mark_of(inner);
    while (inner != outer && inner->parent && mark_of(inner) == inner_mark)
        inner = inner->parent;
    if (inner != outer)
        map_put(&thread->suspended, place_key(mark_of(inner)), suspended);
}

void coroutines_close_to(struct thread *thread, const struct node *frame, struct moment *now) {
    const struct node *inner = thread->live.cursor;
    const struct node *outermost = inner;
    if (inner == frame)
        return;
    while (outermost->parent && outermost->parent != frame)
        outermost = outermost->parent;
    if (frame->parent && !frames_are_near(mark_of(outermost), mark_of(frame)))
        set_aside(thread, inner, frame);
    frames_close_to(thread, frame, now);
}

/* Reopens the frames out from the innermost one with this mark; for an exit, with this key. */
static void resume(struct thread *thread, uint32_t stack_mark, uintptr_t key, struct moment *now) {
    struct suspended *suspended = map_find(&thread->suspended, place_key(stack_mark));
    if (!suspended || frames_are_near(stack_mark, mark_of(thread->live.cursor)))
        return;
    struct frame_list list = suspended->list;
    while (list.count && (key ? list.frames[list.count - 1].key != key
                              : frame_mark(&list.frames[list.count - 1]) != stack_mark))
        list.count--;
    if (list.count)
        suspended->list.count = 0;
    frames_reopen(thread, list, false, now);
}

void coroutines_resume_at_entry(struct thread *thread, const struct call *call,
                                struct function *function, struct moment *now) {
    if (thread->suspended.table)
        resume(thread, stack_mark_of(repair_return_slot(thread, call, function)), 0, now);
}

void coroutines_resume_at_exit(struct thread *thread, const struct call *call, struct moment *now) {
    resume(thread, stack_mark_of(call->stack),
           frame_is_physical(&call->frame) ? 0 : call->frame.key, now);
}
