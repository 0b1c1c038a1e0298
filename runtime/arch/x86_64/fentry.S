/*
 * Hooks for code that is instrumented after inlining. They are called outside the function's frame,
 * and keep every register but the flags. The steps are those of hooks/profile_func.c, with the
 * hook's return address for the function, and the stack pointer to match an exit to its entry.
 * inline_hooks.h has the first of these steps again, for the compiler to put into each function.
 */
#include "layout.h"

#include <cet.h>

#define LINK(field) LINK_SYMBOL + field(%rip)
#define RET 0xc3
#define POP_R10 0x5a41
#define JUMP 0xe9
#define JUMP_THROUGH_SLOT 0x25ff
#define JUMP_THROUGH_RAX 0xe0ff
#define SLED_END 0x00401f0f

    .hidden LINK_SYMBOL
    .text

.macro hidden_hook name
    .weak \name
    .hidden \name
    .p2align 6
\name:
    .cfi_startproc
    /* Below the stack pointer, in the order of struct hook_registers. site_is_hook() knows these. */
    mov %rax, -8(%rsp)
    mov %rcx, -16(%rsp)
    mov %rdx, -24(%rsp)
.endm

/*
 * Older linkers cannot take the address of a protected function, hence the second name. Before the
 * hook stands a struct hook_label, since the link's symbol may be stripped.
 */
.macro hook name, hidden_name
    .weak \name
    .protected \name
    .type \name, @function
    .p2align 6
    .skip 64 - 12, 0xcc
    .long LINK_SYMBOL - . - 12, HOOK_LABEL_MARK, HOOKS_LAYOUT
\name:
    hidden_hook \hidden_name
.endm

.macro thread_into_rcx slot, without_slot, without_thread
    mov LINK(\slot), %rcx
    test %rcx, %rcx
    jz \without_slot
    mov %fs:ZERO_THREAD_WORD(%rcx), %rcx
    test %rcx, %rcx
    jz \without_thread
.endm

/* table_entry() of the index in %eax. */
.macro look_up
    and THREAD_TABLE_MASK(%rcx), %eax
    add THREAD_TABLE(%rcx), %rax
    mov (%rax), %rax
.endm

/* table_first_index() into %eax, for the key in %rdx. */
.macro first_index
    mov 8(%rsp), %eax
    lea 8(%rdx,%rax,8), %eax
    add %esp, %eax
.endm

.macro restore_and_return
    mov -8(%rsp), %rax
    mov -16(%rsp), %rcx
    mov -24(%rsp), %rdx
    ret
.endm

/*
 * To an unwinder, this frame is the function's own: GCC's tables are not right at either hook. The
 * function's return address is `words` above ours.
 */
.macro pass_on entry, words
    .cfi_remember_state
    .cfi_def_cfa_offset 8 + 8 * \words
    sub $80, %rsp
    .cfi_adjust_cfa_offset 80
    mov %rsi, 48(%rsp)
    mov %rdi, 40(%rsp)
    mov %r8, 32(%rsp)
    mov %r9, 24(%rsp)
    mov %r10, 16(%rsp)
    mov %r11, 8(%rsp)
    lea (%rbp,%rbx,2), %esi
    .irp kept, %r12d, %r13d, %r14d, %r15d
    imul $37, %esi
    add \kept, %esi
    .endr
    mov %esi, 4(%rsp)
    mov %rsp, %rdi
    lea LINK(0), %rsi
    mov $HOOKS_LAYOUT, %edx
    call *\entry@GOTPCREL(%rip)
    mov 8(%rsp), %r11
    mov 16(%rsp), %r10
    mov 24(%rsp), %r9
    mov 32(%rsp), %r8
    mov 40(%rsp), %rdi
    mov 48(%rsp), %rsi
    add $80, %rsp
    .cfi_restore_state
    restore_and_return
.endm

/* Returns if this call of the runtime, which keeps %r8 to %r11, serves the node in %rax. */
.macro try_timed entry
    mov %rsp, %rdx
    sub $96, %rsp
    .cfi_adjust_cfa_offset 96
    mov %rsi, 64(%rsp)
    mov %rdi, 56(%rsp)
    mov %rcx, %rdi
    mov %rax, %rsi
    call *\entry@GOTPCREL(%rip)
    mov 56(%rsp), %rdi
    mov 64(%rsp), %rsi
    add $96, %rsp
    .cfi_adjust_cfa_offset -96
    test %al, %al
    jz 1f
    restore_and_return
1:
.endm

/*
 * Where an inline hook of GCC's plug-in gives up, it has the thread, or 0, in %r11. The names of
 * these two hold those of the usual hooks, which profrt-cc looks for in a sample object.
 */
.macro thread_from_inline_hook without_thread
    mov %r11, %rcx
    test %rcx, %rcx
    jz \without_thread
.endm

/* And an entry has the node from the first place in %rax. */
hidden_hook __fentry__inline
    thread_from_inline_hook .Lenter
    mov THREAD_CURSOR(%rcx), %rdx
    cmp %rdx, NODE_PARENT(%rax)
    jne .Lsecond_place
    cmpb $0, NODE_KEY + NODE_ARMED(%rax)
    je .Lsecond_place
    try_timed profrt_hook_timed_entry
    mov %r11, %rcx
    jmp .Lsecond_place
    .cfi_endproc
    .type __fentry__inline, @function
    .size __fentry__inline, . - __fentry__inline

hidden_hook __return__inline
    thread_from_inline_hook .Lexit
    mov THREAD_CURSOR(%rcx), %rax
    cmpb $0, NODE_SITE + NODE_ARMED(%rax)
    je .Lclose_frame
    try_timed profrt_hook_timed_return
    jmp .Lexit_runtime
    .cfi_endproc
    .type __return__inline, @function
    .size __return__inline, . - __return__inline

hook __fentry__, profrt_entry_hook
.Lenter:
    mov (%rsp), %rdx
    thread_into_rcx LINK_SLOT, .Lcount, .Lenter_runtime
    first_index
    look_up
    mov THREAD_CURSOR(%rcx), %rdx
    cmp %rdx, NODE_PARENT(%rax)
    jne .Lsecond_place
    mov (%rsp), %rdx
    xor NODE_KEY(%rax), %rdx
    jnz .Lother_key
.Lopen_frame:
    incq NODE_CALLS(%rax)
    lea 8(%rsp), %rdx
    mov %rdx, NODE_SITE(%rax)
    mov %rax, THREAD_CURSOR(%rcx)
    restore_and_return

.Lother_key:
    shl $8, %rdx
    jz .Lenter_timed
.Lsecond_place:
    mov (%rsp), %rdx
    first_index
    mov THREAD_CURSOR(%rcx), %rdx
    shr $3, %rdx
    add %edx, %eax
    look_up
    mov THREAD_CURSOR(%rcx), %rdx
    cmp %rdx, NODE_PARENT(%rax)
    jne .Lenter_runtime
    mov (%rsp), %rdx
    cmp %rdx, NODE_KEY(%rax)
    je .Lopen_frame

.Lenter_timed:
    try_timed profrt_hook_timed_entry
.Lenter_runtime:
    mov (%rsp), %rax
    cmpw $POP_R10, (%rax)
    je .Lenter_runtime_chained
    pass_on profrt_hook_fentry, 1

    /* GCC pushes the static chain around this call. */
.Lenter_runtime_chained:
    pass_on profrt_hook_fentry, 2

    /* Light mode: hooks_count(). */
    .p2align 6
.Lcount:
    thread_into_rcx LINK_COUNTING_SLOT, .Lnot_counting, .Lenter_runtime
    mov %edx, %eax
    shr %eax
    look_up
    cmp %rdx, NODE_KEY(%rax)
    jne .Lcount_second_place
.Lcounted:
    mov NODE_PARENT(%rax), %rax
    incq (%rax)
.Lentered:
    restore_and_return

.Lcount_second_place:
    lea 16(%rdx), %eax
    shr %eax
    look_up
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
.Lexit:
    thread_into_rcx LINK_SLOT, .Lkeeps_no_stack, .Lexit_runtime
    /* Anything but a return is a tail call. */
    mov (%rsp), %rax
    cmpb $RET, (%rax)
    jne .Ltail_call
    mov THREAD_CURSOR(%rcx), %rax
.Lclose_frame:
    /* The entry had the same stack pointer, or a word less for the static chain. Unless armed. */
    mov NODE_SITE(%rax), %rdx
    sub %rsp, %rdx
    cmp $8, %rdx
    ja .Lexit_timed
    mov NODE_PARENT(%rax), %rax
    mov %rax, THREAD_CURSOR(%rcx)
    /* A tail caller ends here too. */
    lea 8(%rsp), %edx
    cmp %edx, NODE_SITE(%rax)
    je .Lclose_tail_caller
.Lleft:
    restore_and_return

.Lclose_tail_caller:
    cmpl $0, NODE_STACK_MARK(%rax)
    je .Lclose_frame
    jmp .Lleft

    /* INLINE_TAIL_CALL, for the usual jumps from a folded frame. */
.Ltail_call:
    mov THREAD_CURSOR(%rcx), %rcx
    lea 8(%rsp), %rdx
    cmp %rdx, NODE_SITE(%rcx)
    jne .Lexit_runtime
    lea 4(%rax), %rdx
    cmpl $SLED_END, (%rax)
    cmove %rdx, %rax
    mov -8(%rsp), %rdx
    cmpw $JUMP_THROUGH_RAX, (%rax)
    je .Lhas_target
    mov %rax, %rdx
    cmpb $JUMP, (%rax)
    jne .Lhas_target
    movslq 1(%rax), %rdx
    lea 5(%rax,%rdx), %rdx
.Lhas_target:
    /* A PLT entry, or the jump of -fno-plt. */
    cmpw $JUMP_THROUGH_SLOT, (%rdx)
    jne .Lhas_function
    movslq 2(%rdx), %rax
    mov 6(%rdx,%rax), %rdx
.Lhas_function:
    cmpb $ACTIVE_HEAD, (%rdx)
    jne .Lexit_runtime
    mov %edx, 8 - TAIL_CALL_MARK_DEPTH(%rsp)
    restore_and_return

.Lexit_timed:
    try_timed profrt_hook_timed_return
    jmp .Lexit_runtime

.Lkeeps_no_stack:
    cmpb $0, LINK(LINK_IGNORES_EXITS)
    jne .Lleft
.Lexit_runtime:
    pass_on profrt_hook_return, 1
    .cfi_endproc
    .size __return__, . - __return__

/* Changes %r10 and %r11. */
.macro close_frame otherwise
    mov LINK(LINK_SLOT), %r11
    mov %fs:ZERO_THREAD_WORD(%r11), %r11
    test %r11, %r11
    jz \otherwise
    mov THREAD_CURSOR(%r11), %r10
1:  cmp %rsp, NODE_SITE(%r10)
    jne \otherwise
    mov NODE_PARENT(%r10), %r10
    /* A tail caller ends here too. */
    cmp %esp, NODE_SITE(%r10)
    je 1b
    mov %r10, THREAD_CURSOR(%r11)
.endm

/*
 * An exit sled jumps here in place of its return, which spares it a call and a return. Since the
 * site cannot be told then, the runtime turns the jumps into calls before it switches any hook.
 */
    .weak profrt_hook_sled_return
    .protected profrt_hook_sled_return
    .type profrt_hook_sled_return, @function
    .p2align 6
profrt_hook_sled_return:
    .cfi_startproc
    mov %r10, -8(%rsp)
    mov %r11, -16(%rsp)
    close_frame 3f
    mov -8(%rsp), %r10
    mov -16(%rsp), %r11
    ret
3:  mov -8(%rsp), %r10
    mov -16(%rsp), %r11
.Lsled_call:
    call profrt_exit_hook
    /* call_serves_all_sleds() knows these. */
    ret
    ud2
    ud2
    ud2
    .org profrt_hook_sled_return + SLED_QUICK_RETURN, 0xcc
    close_frame .Lsled_call
    ret
    .cfi_endproc
    .size profrt_hook_sled_return, . - profrt_hook_sled_return

    /* Tells the runtime that this module has hooks of its own. */
    .section HOOKS_SECTION, "", @progbits
    .byte HOOKS_LAYOUT

    .section .note.GNU-stack, "", @progbits
