/* Regions that are begun and never ended would make the stack, and each call's work, grow. */
#ifndef PROFRT_REGIONS_H
#define PROFRT_REGIONS_H

#include "frames.h"

/* Before a region gets its frame. Past the limit, it takes the place of the innermost one. */
void regions_make_room(struct thread *thread, struct moment *now);

void regions_end(struct thread *thread, struct moment *now);

#endif
