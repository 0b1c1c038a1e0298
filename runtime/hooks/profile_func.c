/*
 * The hooks of -finstrument-functions. Every symbol is weak, since a link line may name the runtime
 * twice, and protected, so that a module's calls bind to its own copy.
 */
#include "hooks.h"

#define HOOK __attribute__((weak, visibility("protected"), aligned(64)))

__attribute__((weak, visibility("hidden"))) struct hooks_link profrt_hooks_link;

HOOK void __cyg_profile_func_enter(void *function, void *caller) {
    uintptr_t hook_return = (uintptr_t)__builtin_return_address(0);
    struct live_thread *thread = hooks_thread(&profrt_hooks_link);
    if (UNLIKELY(!thread)) {
        profrt_hook_unlinked((uintptr_t)function, (uintptr_t)caller, hook_return,
                             arch_stack_pointer(), &profrt_hooks_link, HOOKS_LAYOUT);
        return;
    }
    uint64_t site = site_of((uintptr_t)caller, hook_return);
    uint32_t stack_mark = stack_mark_of(arch_stack_pointer());
    uintptr_t index = table_first_index(site, stack_mark);
    struct node *parent = thread->cursor;
    struct node *node = table_entry(thread, index);
    if (UNLIKELY(node->parent != parent))
        node = table_entry(thread, table_second_index(index, parent));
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
        profrt_hook_unlinked((uintptr_t)function, 0, 0, arch_stack_pointer(), &profrt_hooks_link,
                             HOOKS_LAYOUT);
        return;
    }
    struct node *node = thread->cursor;
    if (UNLIKELY(node->key != (uintptr_t)function)) {
        profrt_hook_exit((uintptr_t)function, thread, arch_stack_pointer());
        return;
    }
    thread->cursor = node->parent;
}

static void load(void) {
    profrt_hook_load((uintptr_t)load);
}

static void unload(void) {
    profrt_hook_unload((uintptr_t)unload);
}

/* Before and after every constructor and destructor that a program may declare. */
__attribute__((used, section(".init_array.00050"))) static void (*const on_load)(void) = load;
__attribute__((used, section(".fini_array.00050"))) static void (*const on_unload)(void) = unload;
