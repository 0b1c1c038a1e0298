/*
 * Hooks for code that is instrumented after inlining. They are called outside the function's frame,
 * and keep every register but the flags. The steps are those of hooks/profile_func.c, with the
 * hook's return address for the function, and the stack pointer to match an exit to its entry.
 */
#include "layout.h"

#include <cet.h>

#define LINK(field) profrt_hooks_link + field(%rip)
#define RET 0xc3
#define POP_R10 0x5a41

    .hidden profrt_hooks_link
    .text

/* Older linkers cannot take the address of a protected function, hence the second name. */
.macro hook name, hidden_name
    .weak \hidden_name
    .hidden \hidden_name
    .weak \name
    .protected \name
    .type \name, @function
    .p2align 6
\name:
\hidden_name:
    .cfi_startproc
    /* Below the stack pointer, in the order of struct hook_registers. site_is_hook() knows these. */
    mov %rax, -8(%rsp)
    mov %rcx, -16(%rsp)
.endm

.macro thread_into_rcx slot, without_slot, without_thread
    mov LINK(\slot), %rcx
    test %rcx, %rcx
    jz \without_slot
    mov %fs:(%rcx), %rcx
    test %rcx, %rcx
    jz \without_thread
.endm

/* table_entry() of the index in \register. */
.macro look_up register
    and THREAD_TABLE_MASK(%rcx), \register
    shl $3, \register
    add THREAD_TABLE(%rcx), \register
    mov (\register), \register
.endm

/* table_first_index() into %rax, and the stack mark into %edx. */
.macro first_index
    mov 8(%rsp), %eax
    lea (%rax,%rax,8), %eax
    add (%rsp), %eax
    mov %rsp, %rdx
    shr $3, %rdx
    lea (%rax,%rdx,4), %eax
.endm

.macro restore_and_return
    mov -8(%rsp), %rax
    mov -16(%rsp), %rcx
    ret
.endm

/* Expects %rax, %rcx and %rdx below the stack pointer. */
.macro pass_on entry
    sub $72, %rsp
    .cfi_adjust_cfa_offset 72
    mov %rsi, 40(%rsp)
    mov %rdi, 32(%rsp)
    mov %r8, 24(%rsp)
    mov %r9, 16(%rsp)
    mov %r10, 8(%rsp)
    mov %r11, (%rsp)
    mov %rsp, %rdi
    lea LINK(0), %rsi
    mov $HOOKS_LAYOUT, %edx
    call *\entry@GOTPCREL(%rip)
    mov (%rsp), %r11
    mov 8(%rsp), %r10
    mov 16(%rsp), %r9
    mov 24(%rsp), %r8
    mov 32(%rsp), %rdi
    mov 40(%rsp), %rsi
    mov 48(%rsp), %rdx
    mov 56(%rsp), %rcx
    mov 64(%rsp), %rax
    add $72, %rsp
    .cfi_adjust_cfa_offset -72
    ret
.endm

hook __fentry__, profrt_entry_hook
    mov %rdx, -24(%rsp)
    thread_into_rcx LINK_SLOT, .Lcount, .Lenter_runtime
    first_index
    look_up %rax
    mov THREAD_CURSOR(%rcx), %rdx
    cmp %rdx, NODE_PARENT(%rax)
    jne .Lsecond_place
.Lcheck_key:
    mov (%rsp), %rdx
    cmp %rdx, NODE_KEY(%rax)
    jne .Lenter_runtime
    incq NODE_CALLS(%rax)
    mov %rsp, %rdx
    shr $3, %rdx
    mov %edx, NODE_STACK_MARK(%rax)
    mov %rax, THREAD_CURSOR(%rcx)
    mov -24(%rsp), %rdx
    restore_and_return

.Lsecond_place:
    first_index
    mov THREAD_CURSOR(%rcx), %rdx
    shr $6, %rdx
    add %rdx, %rax
    look_up %rax
    mov THREAD_CURSOR(%rcx), %rdx
    cmp %rdx, NODE_PARENT(%rax)
    je .Lcheck_key

.Lenter_runtime:
    mov (%rsp), %rax
    cmpw $POP_R10, (%rax)
    je .Lenter_runtime_chained
    pass_on profrt_hook_fentry

    /* GCC pushes the static chain around this call, and does not tell the unwinder. */
.Lenter_runtime_chained:
    .cfi_remember_state
    .cfi_def_cfa_offset 16
    .cfi_offset %rip, -16
    pass_on profrt_hook_fentry
    .cfi_restore_state

    /* Light mode: hooks_count(). */
    .p2align 6
.Lcount:
    thread_into_rcx LINK_COUNTING_SLOT, .Lnot_counting, .Lenter_runtime
    mov (%rsp), %rdx
    mov %rdx, %rax
    shr $4, %rax
    look_up %rax
    cmp %rdx, NODE_KEY(%rax)
    jne .Lcount_second_place
.Lcounted:
    mov NODE_PARENT(%rax), %rax
    incq (%rax)
.Lentered:
    mov -24(%rsp), %rdx
    restore_and_return

.Lcount_second_place:
    lea 16(%rdx), %rax
    shr $4, %rax
    look_up %rax
    cmp %rdx, NODE_KEY(%rax)
    je .Lcounted
    jmp .Lenter_runtime

.Lnot_counting:
    cmpb $0, LINK(LINK_IGNORES_ENTRIES)
    jne .Lentered
    jmp .Lenter_runtime
    .cfi_endproc
    .size __fentry__, . - __fentry__

hook __return__, profrt_exit_hook
    thread_into_rcx LINK_SLOT, .Lkeeps_no_stack, .Lexit_runtime
    /* Anything but a return is a tail call. */
    mov (%rsp), %rax
    cmpb $RET, (%rax)
    jne .Lexit_runtime
    /* The entry's stack pointer was the same, or a word lower for the static chain. */
    mov THREAD_CURSOR(%rcx), %rax
    mov NODE_STACK_MARK(%rax), %eax
    lea 8(,%rax,8), %eax
    sub %esp, %eax
    cmp $8, %eax
    ja .Lexit_runtime
    mov THREAD_CURSOR(%rcx), %rax
    cmpb $0, NODE_ARMED(%rax)
    jne .Lexit_runtime
    mov NODE_PARENT(%rax), %rax
    mov %rax, THREAD_CURSOR(%rcx)
.Lleft:
    restore_and_return

.Lkeeps_no_stack:
    cmpb $0, LINK(LINK_IGNORES_EXITS)
    jne .Lleft
.Lexit_runtime:
    mov %rdx, -24(%rsp)
    pass_on profrt_hook_return
    .cfi_endproc
    .size __return__, . - __return__

    /* Tells the runtime that this module has hooks of its own. */
    .section HOOKS_SECTION, "", @progbits
    .byte HOOKS_LAYOUT

    .section .note.GNU-stack, "", @progbits
