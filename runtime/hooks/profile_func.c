/* The hooks of -finstrument-functions. */
#include "module.h"
#include "return_slot.h"

#define HOOK __attribute__((weak, visibility("protected"), aligned(64)))

/* Apart, and with the runtime's order of arguments, so that the usual cases move no registers. */
static __attribute__((noinline)) void enter_elsewhere(uintptr_t function, uint64_t site,
                                                      uintptr_t stack, struct live_thread *thread) {
    uint32_t index = table_first_index(site_caller(site), site, stack);
    struct node *parent = thread->cursor;
    struct node *node = table_entry(thread, table_second_index(index, parent));
    if (node->parent != parent || node->key != function) {
        profrt_hook_enter(function, site, stack, thread, node);
        return;
    }
    node->calls++;
    frame_open(thread, node, site, stack_mark_of(stack));
}

HOOK void __cyg_profile_func_enter(void *function, void *caller) {
    uintptr_t hook_return = (uintptr_t)__builtin_return_address(0);
    struct live_thread *thread = hooks_thread(&LINK_SYMBOL);
    if (UNLIKELY(!thread)) {
        if (!hooks_count(&LINK_SYMBOL, (uintptr_t)function))
            profrt_hook_unlinked((uintptr_t)function, (uintptr_t)caller, hook_return, RETURN_SLOT,
                                 &LINK_SYMBOL, HOOKS_LAYOUT);
        return;
    }
    struct node *node =
        table_entry(thread, table_first_index((uintptr_t)caller, hook_return, RETURN_SLOT));
    uint64_t site = site_of((uintptr_t)caller, hook_return);
    if (LIKELY(node->parent == thread->cursor)) {
        uintptr_t difference = node->key ^ (uintptr_t)function;
        if (LIKELY(!difference)) {
            node->calls++;
            frame_open(thread, node, site, stack_mark_of(RETURN_SLOT));
            return;
        }
        if (LIKELY(!(difference << 8))) {
            profrt_hook_enter((uintptr_t)function, site, RETURN_SLOT, thread, node);
            return;
        }
    }
    enter_elsewhere((uintptr_t)function, site, RETURN_SLOT, thread);
}

HOOK void __cyg_profile_func_exit(void *function, void *) {
    struct live_thread *thread = hooks_thread(&LINK_SYMBOL);
    if (UNLIKELY(!thread)) {
        if (!(((uintptr_t)function ^ LINK_SYMBOL.heeded_exit) & LINK_SYMBOL.heeded_exit_mask))
            profrt_hook_unlinked((uintptr_t)function, 0, 0, RETURN_SLOT, &LINK_SYMBOL,
                                 HOOKS_LAYOUT);
        return;
    }
    struct node *node = thread->cursor;
    if (UNLIKELY(node->key != (uintptr_t)function)) {
        profrt_hook_exit((uintptr_t)function, thread, RETURN_SLOT);
        return;
    }
    thread->cursor = node->parent;
}
