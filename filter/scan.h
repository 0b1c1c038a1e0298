/* Reads lists of globs, for use within this folder. */
#ifndef PROFRT_SCAN_H
#define PROFRT_SCAN_H

#include "pattern.h"

struct scanner {
    const char *at, *end;
    size_t line; /* 0 for a bare list of globs, which has no lines and no comments */
    struct filter *filter;
    struct pattern_list found;
    struct filter_error *error;
};

/* Sets the error, and returns false. */
__attribute__((format(printf, 2, 3))) bool scan_fail(struct scanner *scanner, const char *format,
                                                     ...);

bool scan_out_of_memory(struct scanner *scanner);

/* Passes blanks and a comment, but no line end. */
void scan_skip_blanks(struct scanner *scanner);

bool scan_at_rule_end(const struct scanner *scanner);

/* Passes the `;` or the line end that ends a rule. */
void scan_next_rule(struct scanner *scanner);

/* The text up to the next separator, without the blanks around it. Returns its length. */
size_t scan_item(struct scanner *scanner, const char **item);

/* The same, or the text between quotes. */
bool scan_value(struct scanner *scanner, const char **item, size_t *length);

/* Adds the globs up to the end of the rule to `found`. */
bool scan_globs(struct scanner *scanner, enum filter_kind kind);

#endif
