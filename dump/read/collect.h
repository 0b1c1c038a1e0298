/* Files the records of one process under their keys. Of two with one key, the later holds. */
#ifndef PROFRT_COLLECT_H
#define PROFRT_COLLECT_H

#include "run.h"

struct collector {
    struct process *process;
    enum process_file file; /* where the next record comes from */
    uint64_t offset;
    GTree *threads, *modules;
    GArray *functions; /* they wait for their modules */
    GStringChunk *strings;
};

void collector_start(struct collector *collector, struct process *process);

/* A record_sink, whose context is the collector. */
void collector_add(void *context, const struct record *record);

void collector_add_stretch(struct collector *collector, uint64_t thread, struct stretch stretch);

/* Complains of a record that does not decode. */
void collector_reject(struct collector *collector);

void collector_refuse_version(struct collector *collector, uint32_t version);

/* Completes the process, and frees what the collector holds. */
void collector_finish(struct collector *collector);

static inline struct bytes bytes_in(GBytes *bytes) {
    return (struct bytes){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

#endif
