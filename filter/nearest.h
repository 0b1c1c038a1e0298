/* How far a word is from the one that was meant. Signal-safe. */
#ifndef PROFRT_NEAREST_H
#define PROFRT_NEAREST_H

#include <stddef.h>

enum {
    NEAREST_MAX_LENGTH = 128,  /* bytes of each word that count, which bounds the cost */
    NEAREST_TYPO_DISTANCE = 3, /* anything further is another word */
};

/* The fewest insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
size_t nearest_distance(const char *a, const char *b);

/* The same from a glob, whose `*` and `?` match for free. Gives up at `limit`, and returns it. */
size_t nearest_glob_distance(const char *glob, const char *name, size_t limit);

#endif
