/* All that a thread can ask to have recorded, other than the folded calls that the hooks serve. */
#ifndef PROFRT_ACTIONS_H
#define PROFRT_ACTIONS_H

#include "frames.h"
#include "repair.h"

enum action_kind {
    ACTION_NONE, /* only looks at what has changed */
    ACTION_ENTER,
    ACTION_EXIT,
    ACTION_REGION_END,
    ACTION_MARK,
    ACTION_COUNTER,
    ACTION_THREAD_PAUSE,
    ACTION_THREAD_RESUME,
    ACTION_END, /* closes all frames */
};

struct action {
    enum action_kind kind;
    bool is_late;     /* its stack is gone */
    struct call call; /* for marks and counters, the key is their struct function */
    uint64_t value;   /* the bits of a counter's double */
    struct moment now;
};

/* Signal-safe, on the owning thread, which may be busy. */
void action_submit(struct thread *thread, struct action *action);

void action_perform(struct thread *thread, struct action *action);

#endif
