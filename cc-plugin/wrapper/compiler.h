/* Which compiler a command runs. Probing takes longer than many compilations, so it is cached. */
#ifndef PROFRT_COMPILER_H
#define PROFRT_COMPILER_H

#include "arguments.h"
#include "method.h"

/* Exits with a message if there is no such compiler, or it cannot instrument. */
struct compiler compiler_find(const struct arguments *arguments, bool no_plugin);

#endif
