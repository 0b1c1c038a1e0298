/* The rare entries from the hooks. */
#ifndef PROFRT_ENTRIES_H
#define PROFRT_ENTRIES_H

#include "actions.h"

/* For a call that came with no thread. */
void entries_submit_unlinked(struct action *action, struct hooks_link *link, unsigned layout);

#endif
