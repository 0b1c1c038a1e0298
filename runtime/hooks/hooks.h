/*
 * What the hooks and the runtime agree on. The hooks are linked into each program and library, so
 * that a call reaches them without the PLT. They serve folded calls, and pass on all others.
 */
#ifndef PROFRT_HOOKS_H
#define PROFRT_HOOKS_H

#include "arch.h"
#include "live.h"

/*
 * Changes with anything that this header's inline functions touch. Hooks of another number never
 * get a slot, and so pass on every call.
 */
enum {
    HOOKS_LAYOUT = 1
};

_Static_assert(offsetof(struct live_thread, table_mask) == 16 &&
                   offsetof(struct node, stack_mark) == 32,
               "this needs a new HOOKS_LAYOUT");

/* One for each module. A page of its own, which a forked child finds zeroed. */
struct hooks_link {
    /* Where each thread keeps its live_thread, from the thread pointer; 0 until it is known. */
    _Alignas(ARCH_PAGE_SIZE) intptr_t slot;
};

#pragma GCC visibility push(default)
/* The module that holds this code was loaded, or is about to go. */
void profrt_hook_load(uintptr_t code);
void profrt_hook_unload(uintptr_t code);

/* A call for which the hooks had no thread. `hook_return` is 0 for an exit. */
void profrt_hook_unlinked(uintptr_t function, uintptr_t caller, uintptr_t hook_return,
                          uintptr_t stack, struct hooks_link *link, unsigned layout);

/* A call that is not folded, or not in the table; `guess` is what the table gave. */
void profrt_hook_enter(uintptr_t function, uint64_t site, uintptr_t stack,
                       struct live_thread *thread, struct node *guess);
void profrt_hook_exit(uintptr_t function, struct live_thread *thread, uintptr_t stack);
#pragma GCC visibility pop

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For what a signal handler or another thread may change or read meanwhile. */
#define SHARED(place) (*(volatile __typeof__(place) *)&(place))

static inline struct live_thread *hooks_thread(struct hooks_link *link) {
    intptr_t slot = link->slot;
    return LIKELY(slot) ? arch_thread_word(slot) : NULL;
}

/* Tells apart the calls of a function, and its inlined copies. */
static inline uint64_t site_of(uintptr_t caller, uintptr_t hook_return) {
    return (uint64_t)caller << 32 | (uint32_t)hook_return;
}

static inline uint32_t site_caller(uint64_t site) {
    return (uint32_t)(site >> 32);
}

static inline uint32_t stack_mark_of(uintptr_t stack) {
    return (uint32_t)(stack >> 3);
}

/*
 * The first place to look for a call's node. It does not depend on the current node, so the
 * processor need not wait for one hook before it starts the next. It does depend on the stack
 * pointer, so that a call made after frames were abandoned finds nothing.
 */
static inline uintptr_t table_first_index(uint64_t site, uint32_t stack_mark) {
    return (site * 0x9e3779b97f4a7c15 >> 40) + stack_mark;
}

/* The other place, for paths that reach one site at one depth. */
static inline uintptr_t table_second_index(uintptr_t first, const struct node *parent) {
    return first + (uintptr_t)parent / sizeof *parent;
}

/* The mask comes first: tables only grow, and a signal handler may replace one. */
static inline struct node *table_entry(struct live_thread *thread, uintptr_t index) {
    index &= SHARED(thread->table_mask);
    return SHARED(thread->table)[index];
}

static inline void frame_open(struct live_thread *thread, struct node *node, uint64_t site,
                              uint32_t stack_mark) {
    SHARED(node->site) = site;
    SHARED(node->stack_mark) = stack_mark;
    SHARED(thread->cursor) = node;
}

#endif
