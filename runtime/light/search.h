/*
 * The step that unwind tables cannot make: out of code that has none, and out of a function that
 * keeps its frame's address in a register, since the kernel tells none of a blocked thread.
 */
#ifndef PROFRT_SEARCH_H
#define PROFRT_SEARCH_H

#include "step.h"

/* With the workbench's lock. Searches the stack for the return address, and steps to it. */
bool search_for_caller(const struct recipe *recipe, struct stack_view *view,
                       struct registers *registers);

#endif
