/* One step up a stack. For a workbench. */
#ifndef PROFRT_STEP_H
#define PROFRT_STEP_H

#include "recipe.h"

/* A view of memory. `read` is false where there is none. */
struct stack_view {
    bool (*read)(struct stack_view *view, uintptr_t address, uintptr_t *word);
};

enum step_result {
    STEP_MADE,
    STEP_AT_END, /* the frame says that it has no caller */
    STEP_FAILED,
};

/* Never NULL, but it may be `spare`. Takes the lock for an address that it has not met. */
const struct recipe *step_recipe(uintptr_t code, struct recipe *spare);

/* Leaves the registers as they are unless the step is made. */
enum step_result step_to_caller(const struct recipe *recipe, struct stack_view *view,
                                struct registers *registers);

/* Bounds a walk: a caller's frame lies above its callee's, but for a few changes of stack. */
static inline bool step_leads_on(uintptr_t old_stack, uintptr_t new_stack, unsigned *changes) {
    return new_stack > old_stack || ++*changes < 64;
}

#endif
