/* The spelling of each language, for use within this folder. Nothing here allocates. */
#ifndef PROFRT_SPELLING_H
#define PROFRT_SPELLING_H

#include "name.h"

#include <string.h>

/* A shown name under construction: always terminated, and cut at NAME_MAX_SIZE. */
struct spelling {
    char *text;
    size_t length;
};

static inline void spelling_append(struct spelling *out, const char *text, size_t length) {
    size_t room = NAME_MAX_SIZE - 1 - out->length;
    if (length > room)
        length = room;
    memcpy(out->text + out->length, text, length);
    out->length += length;
    out->text[out->length] = '\0';
}

static inline void spelling_append_string(struct spelling *out, const char *text) {
    spelling_append(out, text, strlen(text));
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These take a name with no compiler's suffix. False, with `out` empty, if it is not theirs. */
bool cxx_spell(const char *stem, struct spelling *out);
bool fortran_spell(const char *stem, enum language language, struct spelling *out);

/* True for the manglings that only Fortran compilers make. The name may have suffixes. */
bool fortran_is_unmistakable(const char *linker);

/* True for `dgemm_`: lower case, and ended by the underscore that Fortran compilers add. */
bool fortran_looks_external(const char *stem);

/* The length of a name up to its suffixes, which start at a dot, though not at a submodule's. */
size_t fortran_stem_length(const char *linker);

#endif
