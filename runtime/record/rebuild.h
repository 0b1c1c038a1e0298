/* Finding the calls that began while their hooks were turned off. */
#ifndef PROFRT_REBUILD_H
#define PROFRT_REBUILD_H

#include "frames.h"

/* The list with its physical frames as the unwinder finds them now, in thread->rebuilt. */
struct frame_list rebuild_frames(struct thread *thread, struct frame_list known);

#endif
