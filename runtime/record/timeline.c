#include "timeline.h"

#include "budget.h"
#include "folding.h"
#include "journal.h"
#include "pace.h"
#include "settings.h"
#include "watch.h"
#include "workbench.h"

enum {
    FIRST_BLOCK_SIZE = 1 << 10,
    GROWTH = 8,
    /* Large enough for zstd to find long repeats, and to share the cost of waking the keeper. */
    TRACE_BLOCK_SIZE = 1 << 20,
    AUTO_BLOCK_SIZE = 64 << 10,
};

struct promotion {
    struct node *frame;
    uint64_t ticks;
};

void timeline_start(struct thread *thread, uint64_t now) {
    thread->live.sequence = 0;
    thread->live.base_ticks = thread->live.last_ticks = now;
    thread->timeline.lag = 0;
    thread->timeline.stack_size = 0;
}

/* Keeps the functions that are open now, for the start of the next record. */
static void save_stack(struct thread *thread) {
    size_t size = 0;
    for (struct node *frame = thread->live.timed; frame->parent; frame = frame->parent)
        size += shown_function(frame) ? varint_size(shown_function(frame)) : 0;
    uint8_t *stack = size ? buffer_reserve(&thread->timeline.stack, size) : nullptr;
    thread->timeline.stack_size = stack ? (uint32_t)size : 0;
    for (struct node *frame = thread->live.timed; stack && frame->parent; frame = frame->parent)
        if (shown_function(frame)) {
            size -= varint_size(shown_function(frame));
            varint_put(stack + size, shown_function(frame));
        }
}

void timeline_flush(struct thread *thread) {
    struct live_image image = blocks_image();
    struct record record;
    uint64_t end_ticks = timeline_last_event_ticks(thread);
    pace_measure();
    if (!thread->live.fill.events || !live_events_record(&image, &thread->live, &record))
        return;
    record.events.continues = false;
    record.events.stack = (struct bytes){thread->timeline.stack.data, thread->timeline.stack_size};
    journal_put_events(&record, end_ticks);
    thread->folding.unreported_events += thread->live.fill.events;
    SHARED(thread->live.fill.both) = 0;
    thread->live.sequence++;
    thread->live.base_ticks = end_ticks;
    save_stack(thread);
}

static bool enlarge(struct thread *thread) {
    struct timeline *timeline = &thread->timeline;
    size_t old_size = 0;
    if (timeline->capacity)
        old_size = ((struct live_block *)node_at(thread->live.events_block))->size;
    size_t most_size = least(settings.mode == MODE_TRACE ? TRACE_BLOCK_SIZE : AUTO_BLOCK_SIZE,
                             budget_for_blocks(BLOCK_EVENTS) / 2);
    size_t size = old_size ? least(old_size * GROWTH, most_size) : FIRST_BLOCK_SIZE;
    /* The old blocks stay, so the last step is never a small one. */
    if (old_size && 2 * size >= most_size)
        size = most_size;
    if (size <= old_size)
        return false;
    workbench_lock();
    struct live_block *block =
        blocks_allocate(BLOCK_EVENTS, size, old_size ? NEED_TIMELINE : NEED_COUNTS);
    workbench_unlock();
    if (!block)
        return false;
    /* Three bytes an event in the columns; the slow calls of auto need more in the extras. */
    block->used = (uint32_t)((size - sizeof *block) / (settings.mode == MODE_TRACE ? 4 : 5));
    struct event_columns columns = live_event_columns(block);
    union live_fill fill = thread->live.fill;
    if (fill.events) {
        memcpy(columns.codes, timeline->columns.codes, fill.events * sizeof *columns.codes);
        memcpy(columns.deltas, timeline->columns.deltas, fill.events);
        memcpy(columns.extras, timeline->columns.extras, fill.extras);
    }
    timeline->columns = columns;
    timeline->capacity = block->used;
    timeline->extras_capacity = (uint32_t)live_extras_capacity(block);
    SHARED(thread->live.events_block) = block_id(block);
    return true;
}

static void make_room(void *thread) {
    if (!enlarge(thread))
        timeline_flush(thread);
}

static bool has_room(const struct thread *thread, const struct event *event) {
    return thread->live.fill.events < thread->timeline.capacity &&
           thread->live.fill.extras + event_most_extras(event) <= thread->timeline.extras_capacity;
}

static void write_event(struct thread *thread, const struct event *event, uint64_t delta) {
    if (!has_room(thread, event) &&
        (!workbench_run(make_room, thread) || !has_room(thread, event))) {
        STATUS_ADD(lost_events, event_is_entry_or_exit(event->kind));
        thread->timeline.lag = delta;
        return;
    }
    union live_fill fill = thread->live.fill;
    fill.extras = events_put(&thread->timeline.columns, fill.events, fill.extras, event, delta);
    fill.events++;
    __atomic_store_n(&thread->live.fill.both, fill.both, __ATOMIC_RELEASE);
    thread->timeline.lag = 0;
    /* Only calls count toward the part of a run that is recorded whole. */
    if (event->kind > EVENT_ENTER)
        thread->folding.unreported_events -= event->kind == EVENT_REENTER ? 2 : 1;
}

/* Moves last_ticks up to `now`, and returns by how much. */
static uint64_t advance(struct thread *thread, uint64_t now) {
    uint64_t ticks = ticks_between(thread->live.last_ticks, now);
    thread->live.last_ticks += ticks;
    thread->timeline.lag += ticks;
    return ticks;
}

void timeline_skip(struct thread *thread, uint64_t now) {
    advance(thread, now);
}

static void charge(struct thread *thread, uint64_t now) {
    path_of(thread->live.timed)->ticks += advance(thread, now);
}

void timeline_put(struct thread *thread, struct event event) {
    charge(thread, event.ticks);
    write_event(thread, &event, thread->timeline.lag);
}

void timeline_put_with_last(struct thread *thread, const struct event *event) {
    uint64_t lag = thread->timeline.lag;
    write_event(thread, event, 0);
    thread->timeline.lag = lag;
}

/* The event may lie before last_ticks: the time since is charged, and samples will move it. */
static void enter_at(struct thread *thread, struct node *frame, enum event_kind kind,
                     uint64_t ticks) {
    uint64_t early = least(ticks_between(ticks, thread->live.last_ticks), thread->timeline.lag);
    node_arm(frame, true);
    if (shown_function(frame)) {
        write_event(thread, &(struct event){.kind = kind, .function = shown_function(frame)},
                    thread->timeline.lag - early);
        thread->timeline.lag += early;
    }
    folding_note_entry(thread, frame, thread->live.last_ticks - early);
    SHARED(thread->live.timed) = frame;
}

void timeline_enter(struct thread *thread, struct node *frame, enum event_kind kind, uint64_t now) {
    charge(thread, now);
    enter_at(thread, frame, kind, now);
}

static enum event_kind promoted_kind(const struct thread *thread, const struct node *frame) {
    if (frame->key & KEY_BORROWED)
        return EVENT_REENTER;
    return frame == thread->mpi.frame ? EVENT_ENTER : EVENT_ENTER_LATE;
}

bool timeline_promote(struct thread *thread, struct node *frame, uint64_t now) {
    size_t count = 0;
    for (struct node *outer = frame; outer != thread->live.timed; outer = outer->parent, count++)
        if (!outer->parent)
            return false;
    struct promotion *promotions =
        buffer_reserve(&thread->timeline.promoted, count * sizeof *promotions);
    if (!promotions)
        return false;
    uint64_t since = now;
    for (size_t depth = count; depth-- > 0; frame = frame->parent) {
        since = least(since, frame == thread->mpi.frame ? thread->mpi.start_ticks
                                                        : watch_first_seen(thread, frame, depth));
        promotions[depth] = (struct promotion){frame, since};
    }
    charge(thread, now);
    for (size_t depth = 0; depth < count; depth++)
        enter_at(thread, promotions[depth].frame, promoted_kind(thread, promotions[depth].frame),
                 promotions[depth].ticks);
    return true;
}

void timeline_exit(struct thread *thread, uint64_t now) {
    struct node *frame = thread->live.timed;
    charge(thread, now);
    if (shown_function(frame))
        write_event(thread, &(struct event){.kind = EVENT_EXIT}, thread->timeline.lag);
    SHARED(thread->live.timed) = frame->parent;
}

void timeline_allow_quick(struct thread *thread) {
    struct timeline *timeline = &thread->timeline;
    union live_fill fill = thread->live.fill;
    uint64_t count = folding_events_until_check(thread);
    if (!thread->recording || !thread->clock.scale || timeline->lag)
        count = 0;
    count = least(count, (timeline->extras_capacity - fill.extras) / VARINT_MAX_SIZE);
    timeline->quick_limit = (uint32_t)least(fill.events + count, timeline->capacity);
}
