#include "physical.h"

#include "coroutines.h"
#include "switches.h"

enum {
    LONGEST_CHAIN = 16
};

/* `stack_mark` is that of an exit hook, which lies just below the function's return address. */
static bool returns_at(const struct node *frame, uint32_t stack_mark) {
    uint32_t distance = stack_mark - frame->stack_mark;
    return distance <= 1 && is_physical(frame) && distance == hook_extra_words(key_of(frame));
}

static struct node *chain_start(struct node *frame, uint32_t stack_mark) {
    while (returns_at(function_frame(frame->parent), stack_mark))
        frame = function_frame(frame->parent);
    return frame;
}

static struct node *find_frame(const struct thread *thread, uint32_t stack_mark) {
    uint32_t depth = stack_depth(thread, stack_mark);
    for (struct node *frame = thread->live.cursor; frame->parent; frame = frame->parent) {
        if (returns_at(frame, stack_mark))
            return frame;
        if (!is_region(frame) && !thread->nests_stacks &&
            stack_depth(thread, frame->stack_mark) < depth)
            break;
    }
    return NULL;
}

void physical_leave(struct thread *thread, struct action *action) {
    uint32_t stack_mark = action->call.frame.stack_mark;
    struct node *frame = thread->live.cursor;
    if (!returns_at(frame, stack_mark)) {
        if (switches_offer(action->call.frame.key, true, !thread->recording))
            return;
        frame = find_frame(thread, stack_mark);
    }
    if (!frame && !action->is_late) {
        coroutines_resume_at_exit(thread, &action->call, &action->now);
        frame = find_frame(thread, stack_mark);
    }
    if (!frame)
        return;
    coroutines_close_to(thread, frames_regions_of(thread, frame), &action->now);
    frame = chain_start(frame, stack_mark);
    if (action->kind == ACTION_RETURN) {
        frames_remove(thread, frame, &action->now);
        return;
    }
    struct tail *tail = &thread->tail;
    tail->is_timed = false;
    for (struct node *open = thread->live.cursor; open != frame->parent; open = open->parent)
        tail->is_timed |= open == thread->live.timed;
    tail->left_at = tail->is_timed ? moment_ticks(&action->now) : 0;
    tail->digest = action->value;
    tail->outer = frame->parent;
    tail->limbo = (struct node){.key = KEY_ARMED,
                                .parent = thread->live.cursor,
                                .stack_mark = stack_mark,
                                .bits = NODE_SHADOW,
                                .caller = block_id(path_of(frame->parent))};
    __atomic_store_n(&thread->live.cursor, &tail->limbo, __ATOMIC_RELEASE);
}

void physical_end_chain(struct thread *thread, struct moment *now) {
    uint32_t stack_mark = thread->tail.limbo.stack_mark;
    struct node *frame = function_frame(thread->live.cursor);
    if (returns_at(frame, stack_mark))
        frames_remove(thread, chain_start(frame, stack_mark), now);
}

void physical_settle_tail_call(struct thread *thread, struct action *action) {
    struct tail *tail = &thread->tail;
    uint32_t stack_mark = tail->limbo.stack_mark;
    SHARED(thread->live.cursor) = tail->limbo.parent;
    if (action && action->kind == ACTION_ENTER && action->value == tail->digest &&
        frame_is_physical(&action->call.frame) &&
        action->call.frame.stack_mark + hook_extra_words(action->call.frame.key) == stack_mark) {
        action->is_tail_call = true;
        return;
    }
    struct moment left = {tail->left_at, tail->is_timed};
    /* The tail call was prof_region_end() itself. */
    if (action && action->kind == ACTION_REGION_END && is_region(thread->live.cursor)) {
        frames_close_to(thread, thread->live.cursor->parent, &left);
        action->kind = ACTION_NONE;
    }
    physical_end_chain(thread, &left);
}

static bool is_in_cycle(uintptr_t key) {
    const struct function *function = function_at(key);
    return !function || function->is_in_cycle;
}

/* Functions that have been seen to tail-call in a circle take each other's place. */
void physical_shorten_chain(struct thread *thread, uintptr_t key, struct moment *now) {
    struct node *top = thread->live.cursor;
    if (!is_physical(top))
        return;
    uint32_t stack_mark = top->stack_mark + hook_extra_words(key_of(top));
    struct node *repeated = NULL;
    size_t length = 0;
    for (struct node *frame = top; returns_at(frame, stack_mark); frame = frame->parent)
        if (key_of(frame) == key || ++length == LONGEST_CHAIN)
            repeated = frame;
    for (struct node *frame = top; repeated && frame != repeated->parent; frame = frame->parent) {
        struct function *function = function_at(key_of(frame));
        if (function && !function->is_in_cycle)
            function->is_in_cycle = true;
    }
    if (!repeated && !is_in_cycle(key))
        return;
    struct node *kept = repeated ? repeated->parent : top;
    while (returns_at(kept, stack_mark) && is_in_cycle(key_of(kept)))
        kept = kept->parent;
    frames_close_to(thread, kept, now);
}
