/* The registers of x86-64 as unwind tables number them. Signal-safe. */
#ifndef PROFRT_REGISTERS_H
#define PROFRT_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    REGISTER_FRAME = 6,
    REGISTER_STACK = 7,
    REGISTER_CODE = 16,
    REGISTER_COUNT,
    /* One bit for each register that a callee gives back as it found it. */
    REGISTERS_PRESERVED = 1 << 3 | 1 << REGISTER_FRAME | 0xf << 12,
};

struct registers {
    uintptr_t values[REGISTER_COUNT];
    uint32_t known;      /* one bit for each value */
    bool is_interrupted; /* the code register is no return address, but the next instruction */
};

static inline bool registers_have(const struct registers *registers, uint64_t number) {
    return number < REGISTER_COUNT && registers->known >> number & 1;
}

static inline void registers_set(struct registers *registers, unsigned number, uintptr_t value) {
    registers->values[number] = value;
    registers->known |= 1U << number;
}

/* An address inside the frame's function: a call may be its last instruction. */
static inline uintptr_t registers_code(const struct registers *registers) {
    return registers->values[REGISTER_CODE] - !registers->is_interrupted;
}

/* The frame of the calling function, which must not return while they are in use. */
static inline __attribute__((always_inline)) void registers_capture(struct registers *registers) {
    __asm__ volatile("mov %%rbx, 3*8(%0)\n"
                     "mov %%rbp, 6*8(%0)\n"
                     "mov %%rsp, 7*8(%0)\n"
                     "mov %%r12, 12*8(%0)\n"
                     "mov %%r13, 13*8(%0)\n"
                     "mov %%r14, 14*8(%0)\n"
                     "mov %%r15, 15*8(%0)\n"
                     "lea 0(%%rip), %%rax\n"
                     "mov %%rax, 16*8(%0)"
                     :
                     : "r"(registers->values)
                     : "rax", "memory");
    registers->known = REGISTERS_PRESERVED | 1 << REGISTER_STACK | 1 << REGISTER_CODE;
    registers->is_interrupted = true;
}

#endif
