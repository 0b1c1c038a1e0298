#include "expression.h"

#include "dwarf.h"

enum operation {
    OP_DEREF = 0x06,
    OP_CONST1U = 0x08, /* and then signed and unsigned in turn, of 1, 2, 4 and 8 bytes */
    OP_CONST8S = 0x0f,
    OP_DROP = 0x13,
    OP_AND = 0x1a,
    OP_MINUS = 0x1c,
    OP_MUL = 0x1e,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_SHL = 0x24,
    OP_GE = 0x2a,
    OP_LIT0 = 0x30,
    OP_LIT31 = 0x4f,
    OP_BREG0 = 0x70,
};

enum {
    MOST_OPERANDS = 8
};

/* False unless the operation only pushes a value. */
static bool read_operand(unsigned operation, struct reader *reader,
                         const struct registers *registers, uintptr_t *value) {
    if (operation >= OP_LIT0 && operation <= OP_LIT31) {
        *value = operation - OP_LIT0;
    } else if (operation >= OP_CONST1U && operation <= OP_CONST8S) {
        size_t size = (size_t)1 << (operation - OP_CONST1U) / 2;
        *value =
            operation % 2 ? (uint64_t)dwarf_signed(reader, size) : dwarf_unsigned(reader, size);
    } else if (registers_have(registers, operation - OP_BREG0)) {
        *value = registers->values[operation - OP_BREG0] + (uint64_t)dwarf_signed_varint(reader);
    } else {
        return false;
    }
    return true;
}

static bool combine(unsigned operation, uintptr_t *left, uintptr_t right) {
    switch (operation) {
    case OP_DROP:
        return true;
    case OP_AND:
        *left &= right;
        return true;
    case OP_MINUS:
        *left -= right;
        return true;
    case OP_MUL:
        *left *= right;
        return true;
    case OP_PLUS:
        *left += right;
        return true;
    case OP_SHL:
        *left <<= right % 64;
        return true;
    case OP_GE:
        *left = (intptr_t)*left >= (intptr_t)right;
        return true;
    default:
        return false;
    }
}

bool expression_evaluate(struct bytes expression, const struct registers *registers,
                         struct stack_view *view, uintptr_t *value) {
    /* The word at the bottom lets an expression drop the first value. */
    uintptr_t stack[MOST_OPERANDS] = {0, *value};
    size_t top = 1;
    struct reader reader = reader_of(expression);
    while (reader_has_more(&reader)) {
        unsigned operation = (unsigned)dwarf_unsigned(&reader, 1);
        if (operation == OP_PLUS_UCONST) {
            stack[top] += reader_varint(&reader);
        } else if (operation == OP_DEREF) {
            if (!view->read(view, stack[top], &stack[top]))
                return false;
        } else if (top + 1 < MOST_OPERANDS &&
                   read_operand(operation, &reader, registers, &stack[top + 1])) {
            top++;
        } else if (top && combine(operation, &stack[top - 1], stack[top])) {
            top--;
        } else {
            return false;
        }
    }
    *value = stack[top];
    return top && !reader.failed;
}
