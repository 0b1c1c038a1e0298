/* Counts and times of the selected part of a run, by path and by function. */
#ifndef PROFRT_PROFILE_H
#define PROFRT_PROFILE_H

#include "call_tree.h"
#include "last_stack.h"

struct thread_profile {
    const struct thread *thread;
    uint64_t calls, recorded_ns;
    struct last_stack *last_stack; /* NULL unless it was still there when the trace broke off */
};

struct function_cost {
    const struct function *function;
    struct cost cost;
};

struct profile {
    struct selection *selection;
    struct call_tree tree;
    GArray *threads;      /* struct thread_profile, for the selected ones */
    struct cost *tallies; /* by function: its part of the merged paths */
    uint64_t calls, recorded_ns;
    uint64_t rebuilt_threads; /* their profiles are lost, so their timelines stand in */
    bool is_sampled;          /* so a count of 0 means that none was taken */
};

struct profile *profile_build(struct selection *selection);
void profile_free(struct profile *profile);

/* A struct function_cost for each function that has calls or time. */
GArray *profile_functions(const struct profile *profile, enum sort_key key);

#endif
