/* The parts of a filter, for use within this folder. */
#ifndef PROFRT_PATTERN_H
#define PROFRT_PATTERN_H

#include "filter.h"
#include "shape.h"

enum {
    REPORTED_PATTERNS = 10,
    QUOTE_SIZE = 100, /* of users' text in a message */
};

/* Enters a pattern in a hash table. */
struct link {
    struct link *next;
    struct pattern *pattern;
    uint64_t hash;
};

struct pattern {
    struct pattern *next; /* in the order given */
    const char *text;     /* as typed */
    const char *globs[2]; /* for fnmatch; none if the text has no wildcard, and seldom two */
    struct link by_text, by_key;
    uint64_t tried; /* the last lookup that tried the globs */
    enum filter_kind kind;
    bool is_file;
    bool is_qualified; /* it has a `::`, or for a file a `/` */
    bool has_matched;
};

struct pattern_list {
    struct pattern *first, *last;
    size_t count;
    size_t text_size;
};

/* Finds the few patterns that may match a name. */
struct pattern_index {
    struct link **by_text, **by_key;
    size_t bucket_count; /* a power of two, or 0 */
    uint8_t *key_prefixes;
    size_t prefix_bits; /* a power of two */
    struct link *keyless;
    bool has_keys;
    uint64_t lookups;
};

/* An unmatched pattern and the nearest name so far. */
struct suggestion {
    const struct pattern *pattern;
    size_t distance;
    char name[QUOTE_SIZE];
};

struct filter {
    filter_allocator *allocate;
    void *context;
    struct filter_policy policy;
    struct pattern_list patterns;
    size_t unmatched_count; /* of those for names */
    unsigned file_kinds;
    struct pattern_index index;
    /* For the first patterns that are unmatched; `last_suggested` is where the next ones start. */
    struct suggestion suggestions[REPORTED_PATTERNS];
    size_t suggestion_count, offer_count;
    const struct pattern *last_suggested;
    char scratch[SHAPE_MAX_SIZE];
};

/* NULL without memory. The text is under SHAPE_MAX_SIZE bytes, and none of them is zero. */
struct pattern *pattern_create(struct filter *filter, enum filter_kind kind, const char *text,
                               size_t length);

/* The same for a glob of source files. */
struct pattern *pattern_create_for_files(struct filter *filter, enum filter_kind kind,
                                         const char *text, size_t length);

void pattern_list_append(struct pattern_list *list, struct pattern *pattern);

/* The next run of plain characters in a glob, which every match must hold. False at the end. */
bool pattern_next_run(const char **glob, const char **run, size_t *length);

bool pattern_matches_glob(const struct pattern *pattern, const char *name, bool any_case);

/* Moves the patterns into the filter, but for repeated ones. False without memory, and no change.
 */
bool index_add(struct filter *filter, const struct pattern_list *added);

/* What a text is, and so which patterns may match it. */
enum form {
    FORM_NAME,
    FORM_COMPONENT, /* the last of a name: for patterns that are not qualified */
    FORM_FILE,      /* a whole path, or its last component */
    FORM_FILE_TAIL, /* the last few components: for qualified patterns */
};

/* The kinds of pattern that match this form of a name. Notes them as matched. */
unsigned index_match(struct filter *filter, const char *name, bool any_case, enum form form);

const char *filter_keyword(enum filter_kind kind);

/* Users' text for a message: cut to fit, with no control characters. Returns `out`. */
const char *message_quote(const char *text, size_t length, char out[QUOTE_SIZE]);

#endif
