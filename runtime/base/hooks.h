/*
 * What the hooks and the runtime agree on. The hooks are linked into each program and library, so
 * that a call reaches them without the PLT. They serve folded calls, and pass on all others.
 */
#ifndef PROFRT_HOOKS_H
#define PROFRT_HOOKS_H

#include "arch.h"
#include "calls.h"
#include "layout.h"
#include "live.h"

/* One for each module. A page of its own, which a forked child finds zeroed. */
struct hooks_link {
    /*
     * Where each thread keeps its live_thread, counted from ZERO_THREAD_WORD. So while it is 0, a
     * hook that does not test it finds no thread.
     */
    alignas(ARCH_LARGEST_PAGE_SIZE) intptr_t slot;
    intptr_t counting_slot;              /* set instead in light mode */
    bool ignores_entries, ignores_exits; /* these count only while the slots are 0 */
    /* With no thread in `slot`, -finstrument-functions passes on the exits that match so far. */
    uintptr_t heeded_exit, heeded_exit_mask;
};

static_assert(offsetof(struct hooks_link, slot) == LINK_SLOT &&
                  sizeof(struct tally) == TALLY_SIZE &&
                  offsetof(struct hooks_link, counting_slot) == LINK_COUNTING_SLOT &&
                  offsetof(struct hooks_link, ignores_entries) == LINK_IGNORES_ENTRIES &&
                  offsetof(struct hooks_link, ignores_exits) == LINK_IGNORES_EXITS &&
                  offsetof(struct live_thread, cursor) == THREAD_CURSOR &&
                  offsetof(struct live_thread, table) == THREAD_TABLE &&
                  offsetof(struct live_thread, table_mask) == THREAD_TABLE_MASK &&
                  offsetof(struct node, key) == NODE_KEY &&
                  offsetof(struct node, parent) == NODE_PARENT &&
                  offsetof(struct node, calls) == NODE_CALLS &&
                  offsetof(struct node, site) == NODE_SITE &&
                  offsetof(struct node, stack_mark) == NODE_STACK_MARK &&
                  offsetof(struct hook_registers, caller) == TAIL_CALL_MARK_DEPTH,
              "layout.h needs these offsets, and a new HOOKS_LAYOUT");

#pragma GCC visibility push(default)
/* The module with these after-inlining hooks was loaded, or is about to go. */
void profrt_hook_load(uintptr_t entry_hook, uintptr_t exit_hook);
void profrt_hook_unload(uintptr_t entry_hook);

/* From -finstrument-functions: a call with no thread to be had. An exit has no `hook_return`. */
void profrt_hook_unlinked(uintptr_t function, uintptr_t caller, uintptr_t hook_return,
                          uintptr_t stack, struct hooks_link *link, unsigned layout);

/* And one that is not folded, or not in the table; `guess` is what the table gave. */
void profrt_hook_enter(uintptr_t function, uint64_t site, uintptr_t stack,
                       struct live_thread *thread, struct node *guess);
void profrt_hook_exit(uintptr_t function, struct live_thread *thread, uintptr_t stack);

/*
 * From the after-inlining hooks: a node that may be timed. False when it takes more than that.
 * `stack` is where the hook's return address is.
 */
ARCH_KEEPS_REGISTERS bool profrt_hook_timed_entry(struct live_thread *thread, struct node *node,
                                                  const uintptr_t *stack);
ARCH_KEEPS_REGISTERS bool profrt_hook_timed_return(struct live_thread *thread, struct node *node,
                                                   const uintptr_t *stack);

/* And any other call that they do not serve. */
void profrt_hook_fentry(struct hook_registers *saved, struct hooks_link *link, unsigned layout);
void profrt_hook_return(struct hook_registers *saved, struct hooks_link *link, unsigned layout);
#pragma GCC visibility pop

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For what a signal handler or another thread may change or read meanwhile. */
#define SHARED(place) (*(volatile typeof(place) *)&(place))

static inline struct live_thread *hooks_thread(struct hooks_link *link) {
    intptr_t slot = link->slot;
    return LIKELY(slot) ? arch_thread_word(slot + ZERO_THREAD_WORD) : nullptr;
}

static inline struct live_thread *hooks_counting_thread(struct hooks_link *link) {
    intptr_t slot = link->counting_slot;
    return slot ? arch_thread_word(slot + ZERO_THREAD_WORD) : nullptr;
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
 * The first place to look for a call's node, in bytes. It does not depend on the current node, so
 * the processor need not wait for one hook before it starts the next. It does depend on the stack
 * pointer, so that a call made after frames were abandoned finds nothing.
 */
static inline uint32_t table_first_index(uintptr_t caller, uintptr_t hook_return, uintptr_t stack) {
    return (uint32_t)(caller * 8 + hook_return + stack);
}

/* The other place, for paths that reach one site at one depth. */
static inline uint32_t table_second_index(uint32_t first, const struct node *parent) {
    return first + (uint32_t)((uintptr_t)parent >> 3);
}

/* The mask comes first: tables only grow, and a signal handler may replace one. */
static inline struct node *table_entry(struct live_thread *thread, uint32_t index) {
    uint32_t offset = index & (uint32_t)SHARED(thread->table_mask);
    return *(struct node **)((char *)SHARED(thread->table) + offset);
}

/* True for the call's node, armed or not. */
static inline bool node_is_for(const struct node *node, const struct node *parent, uintptr_t key) {
    return node->parent == parent && (node->key ^ key) << 8 == 0;
}

/* In light mode, the first of two neighbouring places. */
static inline uint32_t table_counting_index(uintptr_t key) {
    return (uint32_t)key >> 1;
}

/* Light mode's whole work: a node there points to the count instead of a parent. */
static inline bool hooks_count(struct hooks_link *link, uintptr_t key) {
    struct live_thread *thread = hooks_counting_thread(link);
    if (!thread)
        return link->ignores_entries;
    struct node *node = table_entry(thread, table_counting_index(key));
    if (node->key != key)
        node = table_entry(thread, table_counting_index(key + 16));
    if (node->key != key)
        return false;
    ((struct tally *)node->parent)->calls++;
    return true;
}

static inline void frame_open(struct live_thread *thread, struct node *node, uint64_t site,
                              uint32_t stack_mark) {
    SHARED(node->site) = site;
    SHARED(node->stack_mark) = stack_mark;
    SHARED(thread->cursor) = node;
}

#endif
