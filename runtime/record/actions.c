#include "actions.h"

#include "callbacks.h"
#include "coroutines.h"
#include "counting.h"
#include "deferred.h"
#include "hook_kinds.h"
#include "mpi_calls.h"
#include "notes.h"
#include "physical.h"
#include "rebuild.h"
#include "regions.h"
#include "roster.h"
#include "settings.h"
#include "slot.h"
#include "state.h"
#include "switches.h"
#include "table.h"
#include "teams.h"
#include "timeline.h"
#include "tree.h"
#include "trigger.h"
#include "workbench.h"

/* Null for a call that gets no frame. */
static struct node *place(struct thread *thread, struct action *action) {
    const struct frame *frame = &action->call.frame;
    action->is_tail_call = action->is_tail_call && physical_join_chain(thread, action);
    if (frame_is_physical(frame) && switches_offer(frame->key, false, !thread->recording)) {
        if (action->is_tail_call)
            physical_end_chain(thread, &action->now);
        return nullptr;
    }
    struct node *old_cursor = thread->live.cursor;
    if (action->is_tail_call && frame_is_physical(frame)) {
        physical_shorten_chain(thread, frame->key, &action->now);
        struct node *known =
            thread->live.cursor == old_cursor ? nullptr : table_find(thread, &action->call);
        if (known)
            return known;
    }
    if (!action->is_late)
        hook_kinds_note(frame);
    struct function *function = tree_function(thread, frame->key);
    if (!action->is_late && !action->is_tail_call) {
        coroutines_close_to(thread, repair_find_parent(thread, &action->call, function),
                            &action->now);
        coroutines_resume_at_entry(thread, &action->call, function, &action->now);
        if (thread->live.cursor == old_cursor || ARCH_HAS_LINK_REGISTER)
            coroutines_close_to(thread, callbacks_find_parent(thread, action), &action->now);
        /* A jump out of the window's last call shows only now. */
        if (UNLIKELY(routine_is_awaited) && trigger_notice_exits(thread))
            state_follow(thread, &(struct moment){});
        if (thread->live.cursor != old_cursor)
            function = tree_function(thread, frame->key);
    }
    struct node *node = tree_place(thread, frame->key, function, action->kind == ACTION_ENTER);
    if (!node)
        STATUS_ADD(lost_calls, thread->recording);
    else if (!(node->bits & NODE_SPARE) && !action->is_late &&
             !(action->is_tail_call && is_region(node->parent)))
        table_add(thread, action->call.index, table_second_index(action->call.index, node->parent),
                  node);
    return node;
}

static void enter(struct thread *thread, struct action *action) {
    if (settings.mode == MODE_LIGHT) {
        if (action->kind == ACTION_ENTER)
            counting_enter(thread, &action->call.frame);
        return;
    }
    if (key_is_lasting(action->call.frame.key))
        regions_make_room(thread, &action->now);
    struct node *node = table_find(thread, &action->call);
    if (!node && !(node = place(thread, action)))
        return;
    if (key_is_lasting(node->key) && !action->is_late && switches_are_off())
        rebuild_anchor_region(&action->call);
    (action->kind == ACTION_ENTER ? frames_call : frames_resume)(thread, node, &action->call.frame,
                                                                 &action->now);
    if (action->is_tail_call && !is_physical(node))
        ((volatile uint8_t *)&node->key)[NODE_ARMED] = ARMED_TO_END_CHAIN;
}

/* An untied task's body may return in another part of the task than the one in which it began. */
static bool is_openmp_body(uintptr_t key) {
    const struct function *function = function_at(key);
    return function && function->is_openmp_body;
}

static void leave(struct thread *thread, struct action *action) {
    uintptr_t key = action->call.frame.key;
    if (key_of(thread->live.cursor) != key && !action->is_late)
        coroutines_resume_at_exit(thread, &action->call, &action->now);
    struct node *frame = thread->live.cursor;
    while (frame->parent && key_of(frame) != key) {
        if (frame->key & KEY_CALL && is_openmp_body(key))
            return;
        frame = frame->parent;
    }
    if (!frame->parent) {
        repair_note_stray_exit(key);
        return;
    }
    coroutines_close_to(thread, frames_regions_of(thread, frame), &action->now);
    bool ends_chain = frame->key / KEY_ARMED == ARMED_TO_END_CHAIN;
    frames_remove(thread, frame, &action->now);
    if (ends_chain)
        physical_end_chain(thread, &action->now);
}

static void note(struct thread *thread, struct action *action, enum event_kind kind) {
    notes_put(thread, (struct function *)action->call.frame.key,
              (struct event){
                  .kind = kind, .ticks = moment_ticks(&action->now), .value_bits = action->value});
}

static void flush(void *thread) {
    timeline_flush(thread);
}

void action_perform(struct thread *thread, struct action *action) {
    if (physical_awaits_tail_call(thread))
        physical_settle_tail_call(thread, action);
    switch (action->kind) {
    case ACTION_NONE:
        break;
    case ACTION_ENTER:
    case ACTION_REENTER:
        enter(thread, action);
        break;
    case ACTION_EXIT:
        leave(thread, action);
        break;
    case ACTION_RETURN:
    case ACTION_TAIL_CALL:
        physical_leave(thread, action);
        break;
    case ACTION_REGION_END:
        regions_end(thread, &action->call, &action->now);
        break;
    case ACTION_LEAVE_TEAM:
        teams_leave(thread, &action->now);
        break;
    case ACTION_FIND_PATH:
        teams_find_path(thread, &action->now);
        break;
    case ACTION_MARK:
    case ACTION_COUNTER:
        note(thread, action, action->kind == ACTION_MARK ? EVENT_MARK : EVENT_COUNTER);
        break;
    case ACTION_THREAD_PAUSE:
    case ACTION_THREAD_RESUME:
        state_pause_thread(thread, action->kind == ACTION_THREAD_PAUSE, moment_ticks(&action->now));
        break;
    case ACTION_MPI:
        mpi_calls_show(thread, (const struct mpi_visit *)action->value);
        break;
    case ACTION_FLUSH:
        notes_release(thread, moment_ticks(&action->now));
        workbench_run(flush, thread);
        break;
    case ACTION_END:
        notes_release(thread, moment_ticks(&action->now));
        frames_close_to(thread, nullptr, &action->now);
        break;
    }
}

static void follow(struct thread *thread, struct action *action, bool is_performed) {
    uint32_t switches_seen = thread->switches_seen;
    thread->hidden = physical_hidden_call(action, is_performed);
    /* With a moment of its own, so that its work is not part of the call that follows. */
    state_follow(thread, &(struct moment){});
    thread->hidden.code = 0;
    /* A tail caller that had to be found has left no mark. */
    if (thread->switches_seen != switches_seen && action->kind == ACTION_ENTER)
        action->is_tail_call |= physical_goes_on(thread->live.cursor, &action->call.frame);
}

void action_submit(struct thread *thread, struct action *action) {
    bool recovers = false;
    if (UNLIKELY(thread->busy) && !(recovers = deferred_finds_hook_abandoned(thread, action))) {
        deferred_add(thread, action);
        return;
    }
    SHARED(thread->busy) = action->call.stack | 1;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (UNLIKELY(state_has_ended())) {
        slot_set(&slot_blank);
        SHARED(thread->busy) = 0;
        return;
    }
    if (physical_awaits_tail_call(thread))
        physical_settle_tail_call(thread, action);
    if (recovers)
        state_recover(thread);
    if (UNLIKELY(teams_has_ended(thread)))
        teams_leave(thread, &action->now);
    if (UNLIKELY(routine_is_awaited))
        trigger_before(thread, action);
    if (UNLIKELY(SHARED(thread->alert) || !SHARED(thread->live.table_mask)))
        follow(thread, action, false);
    action_perform(thread, action);
    if (UNLIKELY(routine_is_awaited))
        trigger_after(thread, action);
    /* Until its target shows itself, no one can tell whether a tail caller is open. */
    if (UNLIKELY(SHARED(thread->alert)) && action->kind != ACTION_TAIL_CALL)
        follow(thread, action, true);
    timeline_allow_quick(thread);
    if (UNLIKELY(thread->is_leaving))
        roster_leave_if_idle(thread);
    __atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
}
