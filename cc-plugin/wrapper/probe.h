/* Finds the best way to instrument with a compiler, by asking it and by trying. */
#ifndef PROFRT_PROBE_H
#define PROFRT_PROBE_H

#include <glib.h>
#include <stdbool.h>

struct method {
    const char *name;
    const char *family;      /* the compiler's name for itself; NULL for any */
    int least_version;       /* the major one */
    const char *plugin;      /* the kind of plug-in that it needs, or NULL */
    const char *plugin_flag; /* the path follows */
    const char *flags;       /* separated by spaces */
    const char *digest_flag; /* has no effect, but a compiler cache takes its value into account */
    const char *evidence;    /* a string that an instrumented object holds */
    bool acts_in_link;       /* link-time optimisation needs the flags too */
};

struct compiler {
    const struct method *method;
    char family[16], version[32];
};

/* NULL when there is none of that name. */
const struct method *method_named(const char *name);

/* Adds the method's flags to a command. */
void method_add_flags(const struct compiler *compiler, GPtrArray *command);

/* Runs the compiler a few times. Exits with a message if it cannot instrument. */
struct compiler probe_compiler(GPtrArray *driver, bool no_plugin);

#endif
