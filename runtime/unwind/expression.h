/* The DWARF expressions of signal frames, realigned frames, the PLT and OpenSSL's assembly. */
#ifndef PROFRT_EXPRESSION_H
#define PROFRT_EXPRESSION_H

#include "step.h"

/* `*value` is on the expression's stack at first. False for what cannot be worked out. */
bool expression_evaluate(struct bytes expression, const struct registers *registers,
                         struct stack_view *view, uintptr_t *value);

#endif
