/*
 * What a runtime offers. A process has one at work, however many of its parts carry a copy; all
 * copies reach it through instance().
 */
#ifndef PROFRT_RUNTIME_H
#define PROFRT_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

/* For the size of a name. */
#define NAME_IS_TERMINATED SIZE_MAX

struct action;
struct function;
struct hooks_link;
struct live_thread;
struct mpi_recorder;

enum departure {
    DEPARTURE_EXIT, /* with no exit handlers */
    DEPARTURE_EXEC,
    DEPARTURE_CALLED_OFF,
};

/* All are safe from any thread, and but for `load`, in a signal handler. */
struct runtime {
    /* For the hooks. A null thread stands for the calling one. */
    void (*submit)(struct live_thread *thread, struct action *action);
    void (*link)(struct hooks_link *link);
    void (*retire)(struct hooks_link *link, const struct action *action); /* after `link` */
    void (*load)(uintptr_t entry_hook, uintptr_t exit_hook); /* 0 for the runtime itself */
    void (*unload)(uintptr_t entry_hook);
    void (*after_dlclose)();
    void (*before_sharing_slot)();
    void (*after_sharing_slot)(long child_tid);
    void (*depart)(enum departure departure);
    void (*run_alone)(void (*job)(void *), void *argument); /* as keeper_step_aside() */

    /* For the API. `stack` is the address of the caller's frame. */
    void (*set_paused)(bool paused, uintptr_t stack);
    void (*set_thread_paused)(bool paused, uintptr_t stack);
    void (*detach)();
    int (*filter)(const char *rules);
    /* Handles for spans.h, of regions and calls, and of marks and counters. Null when off. */
    struct function *(*region_named)(const char *name, size_t size);
    struct function *(*label_named)(const char *name, size_t size);
    void (*thread_name)(const char *name);
    void (*flush)(uintptr_t stack);

    /* For the adapters of other interfaces. */
    bool (*is_collecting)();
    bool (*is_paused)(); /* all threads, or the calling one */
    struct function *(*parallel_region)(uintptr_t code, bool is_body);
    uint64_t (*unpaused_ticks)();
    void (*run_unrecorded)(void (*job)(void *), void *argument); /* which may call malloc */

    const struct mpi_recorder *mpi;
};

/* The runtime at work. Signal-safe. Too early in the life of a process, it does nothing. */
const struct runtime *instance();

#endif
