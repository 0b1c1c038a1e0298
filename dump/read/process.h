/* Loading one process image from its files. */
#ifndef PROFRT_PROCESS_H
#define PROFRT_PROCESS_H

#include "run.h"

struct process *process_new(struct run *run, const char *stem);
void process_load(struct process *process);
void process_free(struct process *process);

#endif
