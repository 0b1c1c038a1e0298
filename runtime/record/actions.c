#include "actions.h"

#include "coroutines.h"
#include "deferred.h"
#include "roster.h"
#include "slot.h"
#include "state.h"
#include "table.h"
#include "timeline.h"
#include "tree.h"

static void enter(struct thread *thread, struct action *action) {
    const struct frame *frame = &action->call.frame;
    struct node *node = table_find(thread, frame);
    if (!node) {
        struct function *function = tree_function(thread, frame->key);
        struct node *old_cursor = thread->live.cursor;
        if (!action->is_late) {
            coroutines_close_to(thread, repair_find_parent(thread, &action->call, function),
                                &action->now);
            coroutines_resume_at_entry(thread, &action->call, function, &action->now);
        }
        if (thread->live.cursor != old_cursor)
            function = tree_function(thread, frame->key);
        node = tree_place(thread, frame->key, function, true);
        if (!node) {
            STATUS_ADD(lost_calls, thread->recording);
            return;
        }
        if (!(node->bits & NODE_SPARE) && !action->is_late)
            table_add(thread, frame, node);
    }
    frames_call(thread, node, frame, &action->now);
}

/* Ends one frame. Those from `kept` out to it stay open, under its parent. */
static void remove_frame(struct thread *thread, struct node *frame, const struct node *kept,
                         struct moment *now) {
    struct frame_list list = frames_save(kept, frame, &thread->frames);
    frames_close_to(thread, frame->parent, now);
    frames_reopen(thread, list, false, now);
}

static void leave(struct thread *thread, struct action *action) {
    uintptr_t key = action->call.frame.key;
    if (key_of(thread->live.cursor) != key && !action->is_late)
        coroutines_resume_at_exit(thread, &action->call, &action->now);
    struct node *frame = thread->live.cursor;
    struct node *regions = frame; /* those that the function began outlast it */
    for (; frame->parent && key_of(frame) != key; frame = frame->parent)
        if (!is_region(frame))
            regions = frame->parent;
    if (!frame->parent)
        return;
    coroutines_close_to(thread, regions, &action->now);
    remove_frame(thread, frame, regions, &action->now);
}

static void end_region(struct thread *thread, struct action *action) {
    struct node *frame = thread->live.cursor;
    while (frame->parent && !is_region(frame))
        frame = frame->parent;
    if (frame->parent)
        remove_frame(thread, frame, thread->live.cursor, &action->now);
}

static void note(struct thread *thread, struct action *action, enum event_kind kind) {
    const struct function *label = (const struct function *)action->call.frame.key;
    if (!thread->recording || !label)
        return;
    struct event event = {.kind = kind, .function = label->id, .ticks = moment_ticks(&action->now)};
    __builtin_memcpy(&event.value, &action->value, sizeof event.value);
    timeline_put(thread, event);
}

void action_perform(struct thread *thread, struct action *action) {
    switch (action->kind) {
    case ACTION_NONE:
        break;
    case ACTION_ENTER:
        enter(thread, action);
        break;
    case ACTION_EXIT:
        leave(thread, action);
        break;
    case ACTION_REGION_END:
        end_region(thread, action);
        break;
    case ACTION_MARK:
    case ACTION_COUNTER:
        note(thread, action, action->kind == ACTION_MARK ? EVENT_MARK : EVENT_COUNTER);
        break;
    case ACTION_THREAD_PAUSE:
    case ACTION_THREAD_RESUME:
        state_pause_thread(thread, action->kind == ACTION_THREAD_PAUSE, moment_ticks(&action->now));
        break;
    case ACTION_END:
        frames_close_to(thread, NULL, &action->now);
        break;
    }
}

void action_submit(struct thread *thread, struct action *action) {
    bool recovers = false;
    if (UNLIKELY(thread->busy) && !(recovers = deferred_finds_hook_abandoned(thread, action))) {
        deferred_add(thread, action);
        return;
    }
    SHARED(thread->busy) = stack_mark_of(action->call.stack) | 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (UNLIKELY(state_has_ended())) {
        slot_set(&slot_blank);
        SHARED(thread->busy) = 0;
        return;
    }
    if (recovers)
        state_recover(thread);
    if (UNLIKELY(SHARED(thread->alert) || !SHARED(thread->live.table_mask)))
        state_follow(thread, &action->now);
    action_perform(thread, action);
    if (UNLIKELY(SHARED(thread->alert)))
        state_follow(thread, &(struct moment){0});
    timeline_allow_quick(thread);
    if (UNLIKELY(thread->is_leaving))
        roster_leave_if_idle(thread);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    SHARED(thread->busy) = 0;
}
