/*
 * A static program runs its ifunc resolvers before it has a thread pointer, and inline hooks in what
 * they call read through one. profrt-cc has the linker put this in front of libc's start.
 */
#include <asm/prctl.h>
#include <cet.h>
#include <sys/syscall.h>

    .text
    .globl __wrap___libc_start_main
    .hidden __wrap___libc_start_main
    .type __wrap___libc_start_main, @function
__wrap___libc_start_main:
    .cfi_startproc
    mov %rdi, -8(%rsp)
    mov %rsi, -16(%rsp)
    mov %rcx, -24(%rsp)
    mov $ARCH_SET_FS, %edi
    lea zeros(%rip), %rsi
    mov $SYS_arch_prctl, %eax
    syscall
    mov -8(%rsp), %rdi
    mov -16(%rsp), %rsi
    mov -24(%rsp), %rcx
    jmp __real___libc_start_main
    .cfi_endproc
    .size __wrap___libc_start_main, . - __wrap___libc_start_main

    .lcomm zeros, 64

    .section .note.GNU-stack, "", @progbits
