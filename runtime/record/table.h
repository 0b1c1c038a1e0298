/* The hooks' table: a cache from call sites to nodes. A thread has one for paused calls too. */
#ifndef PROFRT_TABLE_H
#define PROFRT_TABLE_H

#include "thread.h"

struct node *table_find(struct thread *thread, const struct frame *frame);
void table_add_frame(struct thread *thread, const struct frame *frame, struct node *node);

/* In one of two places. */
void table_add(struct thread *thread, uintptr_t first, uintptr_t second, struct node *node);

/* Lets the hooks use the table that suits the thread's state, unless an alert is waiting. */
void table_open(struct thread *thread);

void tables_clear(struct thread *thread);

#endif
