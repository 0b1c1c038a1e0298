/*
 * Samples of running threads. A timer on a thread's processor time sends its signal as the thread
 * returns to its own code, so it never ends a system call. The signal is one that glibc keeps for
 * itself: a program can neither block it, nor wait for it, nor give it a handler.
 */
#ifndef PROFRT_INTERRUPT_H
#define PROFRT_INTERRUPT_H

#include "snapshot.h"
#include "thread.h"

#include <time.h>

enum {
    /* A program's own handlers may come to run on it. */
    INTERRUPT_STACK_SIZE = 1 << 20
};

/* Where a thread leaves its sample. Never unmapped, since a signal may be on its way. */
struct mailbox {
    struct snapshot snapshot;
    uint8_t stack[INTERRUPT_STACK_SIZE];
    const struct thread *thread;
    bool is_full;
    uintptr_t stack_top; /* 0 when not known */
};

/* The clock of a thread's processor time. */
clockid_t interrupt_clock_of(uint32_t tid);

/* The rest needs the workbench's lock. */

/* To be repeated, as glibc puts in its own handler when the first thread is created. */
void interrupt_install(void);

/* Returns the timer's id or -errno. */
long interrupt_begin(uint32_t tid, struct mailbox *mailbox);

/* Makes the mailbox's stack the calling thread's alternate one, unless it has one. */
void interrupt_offer_stack(struct mailbox *mailbox);

/* Needs no lock. Calls `start` from the handler when the calling thread has run for a while. */
void interrupt_once(bool (*start)(void));

#endif
