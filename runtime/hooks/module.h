/*
 * For the part of the runtime that goes into each module. Every symbol in it is weak, since a link
 * line may name the runtime twice, and the hooks are protected, so that calls bind to their own.
 */
#ifndef PROFRT_MODULE_H
#define PROFRT_MODULE_H

#include "hooks.h"

extern __attribute__((visibility("hidden"))) struct hooks_link LINK_SYMBOL;

#endif
