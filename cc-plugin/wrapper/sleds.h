#ifndef PROFRT_SLEDS_H
#define PROFRT_SLEDS_H

/*
 * Turns the XRay sleds of a linked file into calls of its hooks. A file that has none, or cannot be
 * changed, is left alone: the runtime activates what is idle when it loads.
 */
void sleds_activate(const char *path);

#endif
