/* Timed calls of code that is instrumented after inlining. */
#include "timed.h"

ARCH_KEEPS_REGISTERS bool profrt_hook_timed_entry(struct live_thread *thread, struct node *node,
                                                  const uintptr_t *stack) {
    return try_enter(thread, node, *stack, (uintptr_t)(stack + 1) | KEY_ARMED, 0, (uintptr_t)stack);
}

ARCH_KEEPS_REGISTERS bool profrt_hook_timed_return(struct live_thread *thread, struct node *node,
                                                   const uintptr_t *stack) {
    uintptr_t site = (uintptr_t)(stack + 1) | KEY_ARMED;
    /* Tail callers end here too. The static chain puts an entry a word lower. */
    do {
        if (site - node->site > sizeof site || !try_exit(thread, node, (uintptr_t)stack))
            return false;
        node = node->parent;
    } while (UNLIKELY((uint32_t)node->site == (uint32_t)site && !node->stack_mark));
    return true;
}
