#include "mpi_recorder.h"

#include "journal.h"
#include "keeper.h"
#include "mpi_calls.h"
#include "process.h"
#include "runtime.h"
#include "state.h"
#include "workbench.h"

#include <stdio.h>
#include <sys/utsname.h>

/* The host's name is part of it, since machines restored from one snapshot share a boot id. */
static void name_clock_domain(char *name, size_t capacity) {
    char boot[64] = "";
    char time_space[64] = "";
    struct utsname host = {};
    SYSTEM(uname, &host);
    if (keeper_read_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot) > 0)
        boot[strcspn(boot, "\n")] = '\0';
    SYSTEM(readlinkat, 0, "/proc/self/ns/time", time_space, sizeof time_space - 1);
    (void)snprintf(name, capacity, "%s %s %s %s", host.nodename, boot, time_space,
                   clock_counter.scale ? "counter/256" : "system");
}

static void greet(void *argument) {
    const struct mpi_greeting *greeting = argument;
    if (state_has_ended())
        return;
    /* A program that is alone in its world may be one task of many, or no job at all. */
    if (greeting->size > 1)
        process_become_rank(greeting->rank, greeting->size);
    char domain[256];
    name_clock_domain(domain, sizeof domain);
    struct record record = {.type = RECORD_MPI,
                            .mpi = {.init_ticks = greeting->follows_init ? clock_ticks() : 0,
                                    .clock_domain = bytes_of_text(domain),
                                    .library = bytes_of_text(greeting->library)}};
    clock_describe(&record.mpi.clock_origin, &record.mpi.clock_step);
    journal_put(&record);
}

static bool start(const struct mpi_greeting *greeting) {
    return process_is_collecting() && workbench_run_locked(greet, (void *)greeting);
}

static void put(void *record) {
    if (!state_has_ended())
        journal_put(record);
}

static void describe(const struct communicator_record *communicator) {
    if (process_is_collecting())
        workbench_run_locked(
            put, &(struct record){.type = RECORD_COMMUNICATOR, .communicator = *communicator});
}

const struct mpi_recorder this_mpi_recorder = {start, describe, mpi_calls_begin, mpi_calls_end};

const struct mpi_recorder *profrt_hook_mpi() {
    return instance()->mpi;
}
