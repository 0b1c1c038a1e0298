#include "select_options.h"

#include "options.h"
#include "output.h"
#include "quantity.h"

#include <errno.h>

uint32_t option_count(const char *option, const char *text) {
    uint64_t count;
    if (!quantity_parse_count(text, &count) || !count || count > UINT32_MAX)
        fail(EXIT_USAGE, "%s '%s' is not a whole number from 1 to %u", option, text, UINT32_MAX);
    return (uint32_t)count;
}

static gboolean add_globs(const char *option, const char *globs, void *data,
                          GError **unused G_GNUC_UNUSED) {
    struct selection *selection = data;
    static const struct {
        const char *option;
        enum filter_kind kind;
    } kinds[] = {{"--include", FILTER_INCLUDE},
                 {"--exclude", FILTER_EXCLUDE},
                 {"--prune", FILTER_PRUNE},
                 {"--focus", FILTER_FOCUS}};
    struct filter_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!strcmp(option, kinds[i].option) &&
            !filter_add_globs(selection->filter, kinds[i].kind, globs, &error))
            fail(EXIT_USAGE, "%s: %s", option, error.text);
    return true;
}

static gboolean add_file(const char *option, const char *path, void *data,
                         GError **unused G_GNUC_UNUSED) {
    struct selection *selection = data;
    /* One byte past the limit, which the parser then names. */
    char *text = g_malloc(FILTER_MAX_TEXT + 1);
    FILE *file = fopen(path, "r");
    size_t size = file ? fread(text, 1, FILTER_MAX_TEXT + 1, file) : 0;
    if (!file || ferror(file))
        fail(EXIT_USAGE, "%s %s: %s", option, path, g_strerror(errno));
    fclose(file);
    struct filter_error error;
    bool is_sound = filter_add_rules(selection->filter, text, size, &error);
    g_free(text);
    if (is_sound)
        return true;
    if (error.line)
        fail(EXIT_USAGE, "%s:%zu: %s", path, error.line, error.text);
    fail(EXIT_USAGE, "%s: %s", path, error.text);
}

static gboolean set_depth(const char *option, const char *text, void *data,
                          GError **unused G_GNUC_UNUSED) {
    struct selection *selection = data;
    filter_set_max_depth(selection->filter, option_count(option, text));
    return true;
}

static gboolean add_threads(const char *option, const char *list, void *data,
                            GError **unused G_GNUC_UNUSED) {
    struct selection *selection = data;
    if (!selection_add_threads(selection, list))
        fail(EXIT_USAGE, "%s '%s' is not a list such as 1,4-7 or 'worker*'", option, list);
    return true;
}

static gboolean set_time(const char *option, const char *text, void *data,
                         GError **unused G_GNUC_UNUSED) {
    struct selection *selection = data;
    if (!quantity_parse_time(text,
                             strcmp(option, "--to") ? &selection->from_ns : &selection->to_ns))
        fail(EXIT_USAGE, "%s '%s' is not a time such as 500ms, 2s or 3min", option, text);
    if (selection->from_ns >= selection->to_ns)
        fail(EXIT_USAGE, "--to must be later than --from; both count from the start of the run");
    return true;
}

/* As file names, values stay the bytes that were typed, whatever the locale. */
#define OPTION(name, function, value, help) \
    { name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (void *)(function), help, value }

GOptionGroup *select_options_new(struct selection *selection) {
    static const GOptionEntry entries[] = {
        OPTION("include", add_globs, "GLOBS", "Keep only these functions"),
        OPTION("exclude", add_globs, "GLOBS", "Give these functions' time to their callers"),
        OPTION("prune", add_globs, "GLOBS", "The same, with all that they call"),
        OPTION("focus", add_globs, "GLOBS", "Keep only these and what they call"),
        OPTION("filter-file", add_file, "FILE", "Read such rules from a file"),
        OPTION("max-depth", set_depth, "N", "Give deeper calls' time to their callers"),
        OPTION("threads", add_threads, "LIST", "Keep these threads: 1,4-7 or 'worker*'"),
        OPTION("from", set_time, "TIME", "Begin this long into the run: 500ms, 2s, 3min"),
        OPTION("to", set_time, "TIME", "End this long into the run"),
        {0},
    };
    GOptionGroup *group = g_option_group_new("", "", "", selection, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}
