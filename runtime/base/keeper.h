/*
 * The runtime's one thread. It has a descriptor table of its own, so every file is opened there,
 * and it takes the samples. libc does not know of it: the host stays single-threaded as far as
 * malloc and stdio can tell, and ends with its own last thread.
 *
 * Code that runs on the keeper has no TLS, and so must call nothing in libc. Light mode
 * alone lends it some, and then a workbench.
 */
#ifndef PROFRT_KEEPER_H
#define PROFRT_KEEPER_H

#include "system.h"

#include <stddef.h>
#include <stdint.h>

/* Returns 0 or -errno. */
long keeper_start();

/* For a chore: the next wait is a long one, which keeper_hurry() may end, and whether one was. */
void keeper_doze();
bool keeper_was_hurried();

/* From any thread. */
bool keeper_is_caller();
bool keeper_is_running();

/* Signal-safe, from any thread. Costs nothing unless the keeper dozes. */
void keeper_hurry();

/*
 * From any thread. If the process has no thread but the caller and the keeper, runs the job with
 * signals blocked and the keeper gone, and then starts another that takes up its work.
 */
void keeper_step_aside(void (*job)(void *), void *argument);

/* The rest needs the workbench's lock. Results are -errno on failure. */

/* Runs job(argument) on the keeper, and waits for its result. */
long keeper_call(long (*job)(void *), void *argument);

/* From now on the keeper runs `chore`, which returns the nanoseconds until it is due again. */
void keeper_repeat(uint64_t (*chore)());

/* A second such job. It also runs before each chore, since waking costs more than most work. */
void keeper_repeat_errand(uint64_t (*errand)());

/* As SYSTEM(), but on the keeper, and so with its descriptors. */
#define KEEPER_SYSTEM(name, ...) KEEPER_SYSTEM_CALL(SYS_##name, __VA_ARGS__, 0, 0, 0, 0)
#define KEEPER_SYSTEM_CALL(number, a, b, c, d, ...) \
    keeper_system_call(                             \
        (long[]){number, SYSTEM_WORD(a), SYSTEM_WORD(b), SYSTEM_WORD(c), SYSTEM_WORD(d)})
long keeper_system_call(long *number_and_arguments);

/* Returns the size read, which is below `capacity`, and adds a terminator. */
long keeper_read_file(const char *path, char *buffer, size_t capacity);

/* Maps a regular file for good, and returns its size. */
long keeper_map_file(const char *path, const uint8_t **data);

void keeper_stop();

#endif
