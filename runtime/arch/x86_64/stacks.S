/* Running code on another stack. The declarations are in arch.h. */
#include <cet.h>
#include <sys/syscall.h>

/* x87, SSE, AVX, AVX-512 and APX: all that a function may clobber, in the standard layout. */
#define XSAVE_PARTS 0x800e7
#define XSAVE_SIZE 2688
#define XSAVE_HEADER 512

    .text
    .globl arch_call_on_stack
    .hidden arch_call_on_stack
    .type arch_call_on_stack, @function
arch_call_on_stack:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    test %rdx, %rdx
    cmovnz %rdx, %rsp
    sub $XSAVE_SIZE, %rsp
    and $-64, %rsp
    test %cl, %cl
    jz 1f
    xor %edx, %edx
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7
    mov %rdx, XSAVE_HEADER + 8 * \word(%rsp)
    .endr
    mov $XSAVE_PARTS, %eax
    xsave64 (%rsp)
    call *%rsi
    xor %edx, %edx
    mov $XSAVE_PARTS, %eax
    xrstor64 (%rsp)
    jmp 2f
1:  fxsave64 (%rsp)
    call *%rsi
    fxrstor64 (%rsp)
2:
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size arch_call_on_stack, . - arch_call_on_stack

    .globl arch_clone
    .hidden arch_clone
    .type arch_clone, @function
arch_clone:
    .cfi_startproc
    .cfi_undefined %rip
    mov %r8, %r9
    mov %rdx, %r10
    mov %rcx, %r8
    mov $SYS_clone, %eax
    syscall
    test %rax, %rax
    jz 1f
    ret
1:  xor %ebp, %ebp
    call *%r9
    xor %edi, %edi
    mov $SYS_exit, %eax
    syscall
    .cfi_endproc
    .size arch_clone, . - arch_clone

    .section .note.GNU-stack, "", @progbits
