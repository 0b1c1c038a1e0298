/* The command line. */
#ifndef PROFRT_OPTIONS_H
#define PROFRT_OPTIONS_H

#include "commands.h"

enum {
    EXIT_USAGE = 2
};

struct options {
    const struct command *command;
    const char *trace;
    char *output;
    writer *write;
    bool is_binary;
    struct request request; /* but for its run, its streams and its width */
};

/* Exits on a mistake, and after --help or --version. */
void options_parse(struct options *options, int count, char **words);

#endif
