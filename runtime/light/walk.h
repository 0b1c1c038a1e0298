/* From a snapshot to its frames. This needs the workbench's lock. */
#ifndef PROFRT_WALK_H
#define PROFRT_WALK_H

#include "snapshot.h"

enum {
    WALK_MOST_FRAMES = 1024
};

struct walk_frame {
    uintptr_t code;
    uintptr_t function_start; /* 0 for code without an unwind entry */
    bool is_signal_return;
};

struct walk {
    struct walk_frame frames[WALK_MOST_FRAMES]; /* innermost first */
    size_t count;                               /* at least 1 */
    bool is_whole;                              /* it reached the start of the thread */
};

/* The result lasts until the next call. */
const struct walk *walk_stack(const struct snapshot *snapshot);

#endif
