/* The hooks of -finstrument-functions. */
#include "module.h"

#define HOOK __attribute__((weak, visibility("protected"), aligned(64)))

HOOK void __cyg_profile_func_enter(void *function, void *caller) {
    uintptr_t hook_return = (uintptr_t)__builtin_return_address(0);
    struct live_thread *thread = hooks_thread(&profrt_hooks_link);
    if (UNLIKELY(!thread)) {
        if (!hooks_count(&profrt_hooks_link, (uintptr_t)function))
            profrt_hook_unlinked((uintptr_t)function, (uintptr_t)caller, hook_return,
                                 arch_stack_pointer(), &profrt_hooks_link, HOOKS_LAYOUT);
        return;
    }
    uint64_t site = site_of((uintptr_t)caller, hook_return);
    uint32_t stack_mark = stack_mark_of(arch_stack_pointer());
    uintptr_t index =
        table_first_index((uint32_t)(uintptr_t)caller, (uint32_t)hook_return, stack_mark);
    struct node *parent = thread->cursor;
    struct node *node = table_guess(thread, parent, index);
    if (UNLIKELY(node->parent != parent || node->key != (uintptr_t)function)) {
        profrt_hook_enter((uintptr_t)function, site, arch_stack_pointer(), thread, node);
        return;
    }
    node->calls++;
    frame_open(thread, node, site, stack_mark);
}

HOOK void __cyg_profile_func_exit(void *function, void *caller) {
    (void)caller;
    struct live_thread *thread = hooks_thread(&profrt_hooks_link);
    if (UNLIKELY(!thread)) {
        if (!profrt_hooks_link.ignores_exits && !profrt_hooks_link.counting_slot)
            profrt_hook_unlinked((uintptr_t)function, 0, 0, arch_stack_pointer(),
                                 &profrt_hooks_link, HOOKS_LAYOUT);
        return;
    }
    struct node *node = thread->cursor;
    if (UNLIKELY(node->key != (uintptr_t)function)) {
        profrt_hook_exit((uintptr_t)function, thread, arch_stack_pointer());
        return;
    }
    thread->cursor = node->parent;
}
