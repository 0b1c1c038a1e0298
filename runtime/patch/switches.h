/*
 * Turning off the hook calls that nobody needs: those of excluded functions, exits in light mode,
 * and all of them in a long pause. A call becomes known when it runs, and the keeper turns it off.
 */
#ifndef PROFRT_SWITCHES_H
#define PROFRT_SWITCHES_H

#include "functions.h"

/* With the workbench's lock, after the keeper has started. */
void switches_start(void);
void switches_forget(uintptr_t start, uintptr_t end);

/* With the workbench's lock, after a change of filter. True if any call had been off. */
bool switches_reconsider(void);

/* The rest is signal-safe. */

/*
 * For a call of a hook that the hooks could not serve. True when it will be turned off, and is
 * therefore to be ignored from now on.
 */
bool switches_offer(uintptr_t hook_return, bool is_exit, bool is_paused);

/* True when code cannot be written, so that offers are in vain. */
bool switches_are_stuck(void);

/* These bracket the end of a pause. The first is true if calls had been off. */
bool switches_begin_resume(void);
void switches_end_resume(void);

/* For the keeper. */

/* True when a pause that has lasted so long has just begun to turn calls off. */
bool switches_note_pause(uint64_t ticks, bool (*is_still_paused)(void));

/* Turns off what has been offered. True while more offers are likely. */
bool switches_tend(void);

#endif
