#include "overview.h"

#include "window.h"

static void add_threads(struct overview *overview, const struct process *process) {
    uint64_t start_ticks = 0;
    uint64_t end_ticks = 0;
    for (guint i = 0; i < process->threads->len; i++) {
        const struct thread *thread = process->threads->pdata[i];
        overview->threads++;
        overview->events += thread->events;
        overview->has_calls |= thread->calls || thread->events ||
                               (process->status.flags & STATUS_SAMPLED && thread->path_count > 2);
        overview->has_folded_calls |= thread->has_folded_calls;
        if (!thread->stretches->len)
            continue;
        const struct stretch *stretches = &g_array_index(thread->stretches, struct stretch, 0);
        if (stretches[0].sequence)
            start_ticks = MAX(start_ticks, stretches[0].base_ticks);
        /* The live file goes on holding the newest events after the timeline has stopped. */
        const struct stretch *last = &stretches[thread->stretches->len - 1];
        if (last->file != FILE_LIVE ||
            last->sequence == (last == stretches ? 0 : last[-1].sequence + 1))
            end_ticks = MAX(end_ticks, last->end_ticks);
        else if (last != stretches)
            end_ticks = MAX(end_ticks, last[-1].end_ticks);
    }
    if (process->status.flags & STATUS_TIMELINE_STOPPED)
        overview->first_stop_ns = MIN(overview->first_stop_ns, process_time(process, end_ticks));
    if (process->status.flags & STATUS_OVERWRITTEN)
        overview->last_start_ns = MAX(overview->last_start_ns, process_time(process, start_ticks));
}

static void add_process(struct overview *overview, const struct process *process) {
    const struct status_record *status = &process->status;
    add_threads(overview, process);
    for (int file = 0; file < FILE_KINDS; file++) {
        sum_add(&overview->sizes[file], process->sizes[file]);
        sum_add(&overview->bytes, process->sizes[file]);
    }
    sum_add(&overview->lost_events, status->lost_events);
    sum_add(&overview->lost_calls, status->lost_calls);
    sum_add(&overview->lost_records, status->lost_records);
    uint64_t paused_ticks = ticks_between(status->unpaused_ticks, status->ticks);
    sum_add(&overview->paused_ns, process_time(process, paused_ticks) - process->start_ns);
    overview->running += process->state == PROCESS_RUNNING;
    overview->unclean += process->state == PROCESS_UNCLEAN;
    overview->without_clock += process->threads->len && (!status->ticks || !status->ns);
    overview->flags |= status->flags;
    if (!overview->error)
        overview->error = (int)MIN(status->error, INT_MAX);
}

struct overview overview_of(const struct run *run) {
    struct overview overview = {.first_stop_ns = UINT64_MAX};
    for (guint i = 0; i < run->processes->len; i++)
        add_process(&overview, run->processes->pdata[i]);
    return overview;
}

struct overview overview_of_process(const struct process *process) {
    struct overview overview = {.first_stop_ns = UINT64_MAX};
    add_process(&overview, process);
    return overview;
}
