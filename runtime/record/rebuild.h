/* What only an unwinder can tell of a thread's physical frames. */
#ifndef PROFRT_REBUILD_H
#define PROFRT_REBUILD_H

#include "frames.h"
#include "repair.h"

/*
 * The list with the calls that began while their hooks were off, and without those that ended then.
 * It is in thread->rebuilt.
 */
struct frame_list rebuild_frames(struct thread *thread, struct frame_list known);

/* For a region that begins while hooks are off: notes where on the stack its caller is. */
void rebuild_anchor_region(struct call *call);

#endif
