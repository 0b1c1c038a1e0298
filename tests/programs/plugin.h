/* For test programs that load libraries. */
#ifndef PROFRT_TEST_PLUGIN_H
#define PROFRT_TEST_PLUGIN_H

#include "program.h"

#include <dlfcn.h>

/* Loads a library and calls one of its functions. Returns the handle. */
UNTRACED static inline void *call_plugin(const char *file, const char *function) {
    void *library = dlopen(file, RTLD_NOW);
    if (!library)
        fprintf(stderr, "%s\n", dlerror());
    REQUIRE(library);
    ((void (*)(void))dlsym(library, function))();
    return library;
}

#endif
