/*
 * Calls in a signal handler that interrupted the runtime. They wait in a queue until it is done.
 * Meanwhile they are counted in a tally, in case the handler ends the process.
 */
#ifndef PROFRT_DEFERRED_H
#define PROFRT_DEFERRED_H

#include "actions.h"

/* These two are for a thread that is already busy. */

/* True when the busy hook will never go on, since a handler jumped out of it. */
bool deferred_finds_hook_abandoned(const struct thread *thread, const struct action *action);
void deferred_add(struct thread *thread, const struct action *action);

void deferred_perform(struct thread *thread);

#endif
