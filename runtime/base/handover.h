/*
 * Carries descriptors from one keeper to the next. No call passes them between two tables, so the
 * thread in between opens each anew through /proc. All is signal-safe.
 */
#ifndef PROFRT_HANDOVER_H
#define PROFRT_HANDOVER_H

#include <stdint.h>

/* The keeper has a handful of descriptors, and they get the lowest numbers. */
constexpr int HANDOVER_LIMIT = 32;

struct handover {
    struct carried {
        int flags;
        int copy; /* from HANDOVER_LIMIT up, or negative where there is no descriptor */
        bool was_locked;
    } carried[HANDOVER_LIMIT];
};

/* On the old keeper. */
void handover_list(struct handover *handover);

/* On the thread in between, while the old keeper lives. False if a copy cannot be had. */
bool handover_copy(struct handover *handover, uint32_t keeper_tid);

/* On that thread, once the old keeper has gone. */
void handover_take_locks(const struct handover *handover);

/* On the new keeper, whose table is a copy of that thread's. Closes all else below the limit. */
void handover_install(const struct handover *handover);

/* On that thread, after handover_copy(), whatever it returned. */
void handover_close(const struct handover *handover);

#endif
