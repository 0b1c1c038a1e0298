/* For code that stands in front of libc, or keeps facts about modules. */
#ifndef PROFRT_INTERPOSED_H
#define PROFRT_INTERPOSED_H

#include <stdint.h>

#define INTERPOSED __attribute__((weak, visibility("default")))

/* The function that one of this name stands in front of. Null in a static program. */
void *interposed_next(const char *name);

/* How often the program has called dlclose(). */
uint64_t interposed_unloads();

/* libc's dlclose(), which is not counted. */
int interposed_close(void *handle);

#endif
