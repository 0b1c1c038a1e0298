/* Finds the best way to instrument with a compiler, by asking it and by trying. */
#ifndef PROFRT_PROBE_H
#define PROFRT_PROBE_H

#include "method.h"

/* Runs the compiler a few times. Exits with a message if it cannot instrument. */
struct compiler probe_compiler(GPtrArray *driver, bool no_plugin);

#endif
