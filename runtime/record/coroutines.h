/*
 * Frames on a stack that the thread has switched away from. They are set aside, and opened again,
 * under whatever resumes them, when a hook runs at their place on that stack.
 */
#ifndef PROFRT_COROUTINES_H
#define PROFRT_COROUTINES_H

#include "frames.h"
#include "repair.h"

/* frames_close_to(), for frames whose exits were not seen. */
void coroutines_close_to(struct thread *thread, const struct node *frame, struct moment *now);

void coroutines_resume_at_entry(struct thread *thread, const struct call *call,
                                struct function *function, struct moment *now);
void coroutines_resume_at_exit(struct thread *thread, const struct call *call, struct moment *now);

#endif
