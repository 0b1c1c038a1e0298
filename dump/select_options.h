/* The options that every command has, which select functions, threads and time. */
#ifndef PROFRT_SELECT_OPTIONS_H
#define PROFRT_SELECT_OPTIONS_H

#include "selection.h"

/* They fill in the selection as they are parsed, and exit on a mistake. */
GOptionGroup *select_options_new(struct selection *selection);

/* A whole number from 1 to 2^32 - 1. Exits on anything else. */
uint32_t option_count(const char *option, const char *text);

#endif
