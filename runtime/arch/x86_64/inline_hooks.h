/*
 * The usual case of fentry.S as assembler text, for a compiler to put into each function: two calls
 * and two returns cost more than all the rest. Every other case calls the hook.
 *
 * FUNCTION and SITE stand for numbers that make the labels unique.
 */
#ifndef PROFRT_INLINE_HOOKS_H
#define PROFRT_INLINE_HOOKS_H

#include "layout.h"

/* clang-format off */
#define LINE(text) text "\n\t"
#define AT(offset, base) TEXT_OF(offset) "(" base ")"

#define THREAD_INTO_R11(otherwise) \
    LINE(".hidden " TEXT_OF(LINK_SYMBOL)) \
    LINE("mov " TEXT_OF(LINK_SYMBOL) "+" AT(LINK_SLOT, "%rip") ", %r11") \
    LINE("mov %fs:" AT(ZERO_THREAD_WORD, "%r11") ", %r11") \
    LINE("test %r11, %r11") \
    LINE("jz " otherwise)

/* Never run. It stands before a hook's call, and tells the patcher where the inline part begins. */
#define POINT_TO(start) \
    LINE(".byte 0x0f, 0x1f, 0x83") \
    LINE(".long " start " - . - 4")

/*
 * Changes %r10, %r11 and %rax. It begins like an active XRay sled, with a test that one byte turns
 * into a jump over the rest. As bytes, that test would leave the function's start without a source
 * line. sites.c knows the first three instructions; counter.c overwrites the end.
 */
#define INLINE_ENTRY INLINE_ENTRY_STEPS("") LINE(".Lprofrt_body_FUNCTION:")
#define INLINE_ENTRY_STEPS(save) \
    LINE(".Lprofrt_entry_FUNCTION:") \
    LINE("testb $.Lprofrt_body_FUNCTION - .Lprofrt_entry_FUNCTION - 2, %al") \
    save \
    LINE("lea .Lprofrt_key_FUNCTION(%rip), %r10") \
    THREAD_INTO_R11(".Lprofrt_stub_FUNCTION") \
    LINE("mov (%rsp), %eax") \
    LINE("lea (%r10,%rax,8), %eax") \
    LINE("add %esp, %eax") \
    LINE("and " AT(THREAD_TABLE_MASK, "%r11") ", %eax") \
    LINE("add " AT(THREAD_TABLE, "%r11") ", %rax") \
    LINE("mov (%rax), %rax") \
    LINE("cmp %r10, " AT(NODE_KEY, "%rax")) \
    LINE("jne .Lprofrt_stub_FUNCTION") \
    LINE("mov " AT(THREAD_CURSOR, "%r11") ", %r10") \
    LINE("cmp %r10, " AT(NODE_PARENT, "%rax")) \
    LINE("jne .Lprofrt_stub_FUNCTION") \
    LINE("incq " AT(NODE_CALLS, "%rax")) \
    LINE("mov %rsp, " AT(NODE_SITE, "%rax")) \
    LINE("mov %rax, " AT(THREAD_CURSOR, "%r11"))

/*
 * Never run. The function's direct calls are listed at the end of its section, for the patcher. The
 * list is named right before INLINE_ENTRY_STUB.
 */
#define LIST_ENTRY(label) \
    LINE(".byte 0x0f, 0x1f, 0x82") \
    LINE(".long " label " - . - 4")
#define INLINE_CALL_LIST \
    LIST_ENTRY(".Lprofrt_calls_FUNCTION") \
    LINE(".subsection 1") \
    LINE(".Lprofrt_calls_FUNCTION:") \
    "CALLS" \
    LINE("int3") \
    LINE(".subsection 0")

/* It goes into one of the function's exits, in place of STUB. */
#define INLINE_ENTRY_STUB \
    POINT_TO(".Lprofrt_entry_FUNCTION") \
    LINE(".Lprofrt_stub_FUNCTION:") \
    LINE("call __fentry__inline") \
    LINE(".Lprofrt_key_FUNCTION:") \
    LINE("jmp .Lprofrt_body_FUNCTION")

/* Right before a return. Changes %r10 and %r11. One byte turns its start into a return. */
#define INLINE_RETURN \
    LINE(".Lprofrt_exit_SITE:") \
    INLINE_RETURN_STEPS("") \
    "STUB" \
    POINT_TO(".Lprofrt_exit_SITE") \
    LINE(".Lprofrt_call_SITE:") \
    LINE("call __return__inline")
#define INLINE_RETURN_STEPS(restore) \
    THREAD_INTO_R11(".Lprofrt_call_SITE") \
    LINE("mov " AT(THREAD_CURSOR, "%r11") ", %r10") \
    LINE("cmp %rsp, " AT(NODE_SITE, "%r10")) \
    LINE("jne .Lprofrt_call_SITE") \
    LINE(".Lprofrt_close_SITE:") \
    LINE("mov " AT(NODE_PARENT, "%r10") ", %r10") \
    LINE("cmp %esp, " AT(NODE_SITE, "%r10")) \
    LINE("je .Lprofrt_chain_SITE") \
    LINE("mov %r10, " AT(THREAD_CURSOR, "%r11")) \
    restore \
    LINE("ret") \
    LINE(".Lprofrt_chain_SITE:") \
    LINE("cmp %rsp, " AT(NODE_SITE, "%r10")) \
    LINE("je .Lprofrt_close_SITE") \
    LINE("jmp .Lprofrt_call_SITE")

/* Right before a tail jump. A stub in it must begin with TAIL_CALL_DETOUR. */
#define PLAIN_TAIL_CALL \
    LINE("call __return__") \
    "STUB" \
    LINE(".Lprofrt_jump_SITE:")
#define TAIL_CALL_DETOUR LINE("jmp ONWARD")

/*
 * Right before a tail jump to the address in %r11. If the target's entry is active, the frame simply
 * stays open for it. ONWARD is the target, or .Lprofrt_jump_SITE if that has no name.
 */
#define INLINE_TAIL_CALL \
    LINE("mov %r11d, -" AT(TAIL_CALL_MARK_DEPTH, "%rsp")) \
    LINE("cmpb $" TEXT_OF(ACTIVE_HEAD) ", (%r11)") \
    LINE("je ONWARD") \
    PLAIN_TAIL_CALL

/* Before that, where functions may begin with endbr64. The jump must not be through %r11. */
#define INLINE_SKIP_ENDBR \
    LINE("cmpw $0x0ff3, (%r11)") \
    LINE("jne .Lprofrt_target_SITE") \
    LINE("add $4, %r11") \
    LINE(".Lprofrt_target_SITE:")
/* clang-format on */

#endif
