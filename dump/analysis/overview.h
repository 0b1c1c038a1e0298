/* Sums over the processes of a run, whatever is selected. */
#ifndef PROFRT_OVERVIEW_H
#define PROFRT_OVERVIEW_H

#include "run.h"

struct overview {
    uint64_t threads, events, sizes[FILE_KINDS], bytes;
    uint64_t lost_events, lost_calls, lost_records, paused_ns;
    uint64_t running, unclean, without_clock; /* processes */
    uint64_t flags;                           /* enum status_flag, of any process */
    int error;
    bool has_calls, has_folded_calls;
    uint64_t first_stop_ns; /* of the timelines that stopped, the end of the shortest */
    uint64_t last_start_ns; /* of those that were overwritten, the start of the shortest */
};

struct overview overview_of(const struct run *run);
struct overview overview_of_process(const struct process *process);

#endif
