/* Making printable text fit, in place. */
#ifndef PROFRT_SHORTEN_H
#define PROFRT_SHORTEN_H

void cut_middle(char *text, unsigned width);

/* Gives up the least telling parts of a C++ name first. */
void shorten_name(char *name, unsigned width);

#endif
