/* Light mode's time and paths, from stack samples. In other modes these do nothing. */
#ifndef PROFRT_LIGHT_H
#define PROFRT_LIGHT_H

#include <stdbool.h>

/* Once, for a constructor: it calls malloc. No sample is read before it. */
void light_prepare(void);

/* With the workbench's lock, after sampler_start() and sampler_stop(). */
void light_start(void);
void light_stop(void);

/* Signal-safe. The calling thread is about to join the roster, or to leave it. */
void light_greet_thread(void);
void light_release_thread(void);

/* In a forked child, which may run no hook: calls `start` from a handler once it has done work. */
void light_start_later(bool (*start)(void));

#endif
