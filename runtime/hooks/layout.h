/* Offsets for hooks in assembly; hooks.h checks them. */
#ifndef PROFRT_LAYOUT_H
#define PROFRT_LAYOUT_H

/*
 * Changes with anything that the hooks touch. Hooks of another number are never linked up, and so
 * pass on every call.
 */
#define HOOKS_LAYOUT 1

#define HOOKS_SECTION .profrt_hooks

#define LINK_SLOT 0
#define LINK_COUNTING_SLOT 8
#define LINK_IGNORES_ENTRIES 16
#define LINK_IGNORES_EXITS 17

#define THREAD_CURSOR 0
#define THREAD_TABLE 8
#define THREAD_TABLE_MASK 16

#define NODE_KEY 0
#define NODE_ARMED 7
#define NODE_PARENT 8
#define NODE_CALLS 16
#define NODE_STACK_MARK 32

#endif
