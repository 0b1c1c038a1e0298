/* The hooks' table: a cache from call sites to nodes. A thread has one for paused calls too. */
#ifndef PROFRT_TABLE_H
#define PROFRT_TABLE_H

#include "repair.h"

struct node *table_find(struct thread *thread, const struct call *call);

/* In one of two places. */
void table_add(struct thread *thread, uint32_t first, uint32_t second, struct node *node);

/* Lets the hooks use the table that suits the thread's state, unless an alert is waiting. */
void table_open(struct thread *thread);

void tables_clear(struct thread *thread);

#endif
