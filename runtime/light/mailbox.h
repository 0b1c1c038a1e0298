/* Where a running thread leaves its samples for the keeper. */
#ifndef PROFRT_MAILBOX_H
#define PROFRT_MAILBOX_H

#include "snapshot.h"
#include "thread.h"

enum {
    MAILBOX_MOST_SAMPLES = 16,
    /* For the samples before the last, which always has room for the largest stack. */
    MAILBOX_SPARE_SIZE = 384 << 10,
    /* A program's own handlers may come to run on it. */
    MAILBOX_STACK_SIZE = 1 << 20,
};

struct sample {
    struct snapshot snapshot;
    uint64_t since_ns, until_ns; /* the part of the thread's processor time that it stands for */
};

/* Never unmapped, since a signal may be on its way. */
struct mailbox {
    uint8_t bytes[MAILBOX_SPARE_SIZE + SNAPSHOT_MOST_SIZE];
    uint8_t stack[MAILBOX_STACK_SIZE];
    const struct thread *thread;
    uintptr_t stack_top; /* 0 when not known */
    uint64_t sampled_ns;
    uint32_t count;
    struct sample samples[MAILBOX_MOST_SAMPLES];
};

/* Signal-safe. Owning thread only. */
void mailbox_post(struct mailbox *mailbox, struct registers registers);

/* The rest needs the workbench's lock. */

/* For a thread that is not sampled yet. */
void mailbox_open(struct mailbox *mailbox, const struct thread *thread);

/* A waiting sample's part of what is owed up to `processor_ns`. Later ones get the rest. */
uint64_t mailbox_share(struct mailbox *mailbox, const struct sample *sample, uint64_t processor_ns,
                       uint64_t owed_ticks);

bool mailbox_is_half_full(const struct mailbox *mailbox);

/* Hands over the samples, oldest first. With null for `take`, they are dropped. */
void mailbox_empty(struct mailbox *mailbox, void (*take)(void *, const struct sample *),
                   void *argument);

#endif
