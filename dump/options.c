#include "options.h"

#include "choice.h"
#include "output.h"
#include "select_options.h"

#include <unistd.h>

#define DEFAULT_TRACE "profrt.out"

/* As typed. */
static struct {
    char *output, *format, *sort, *weight, *top;
    gboolean all, version;
} typed;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &typed.output,
     "Write to a file, whose extension picks the format", "FILE"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &typed.format,
     "text, json or csv; for export, see above", "FORMAT"},
    {"sort", 0, 0, G_OPTION_ARG_FILENAME, &typed.sort, "self, total, calls or name", "KEY"},
    {"top", 0, 0, G_OPTION_ARG_FILENAME, &typed.top, "Show this many rows", "N"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &typed.all, "Show every row, with whole names", NULL},
    {"weight", 0, 0, G_OPTION_ARG_FILENAME, &typed.weight, "For folded: time (in ns) or calls",
     "WEIGHT"},
    {"version", 0, 0, G_OPTION_ARG_NONE, &typed.version, "Show the version", NULL},
    {0},
};

static void describe(GOptionContext *context) {
    g_autoptr(GString) summary =
        g_string_new("Shows where a traced program's time went. TRACE is a run, one .trace file,\n"
                     "or an output folder, for its newest run; by default " DEFAULT_TRACE ".\n\n"
                     "Commands:");
    g_autoptr(GString) examples = g_string_new("Examples:\n");
    for (const struct command *command = commands; command->name; command++) {
        g_string_append_printf(summary, "\n  %-9s %s%s", command->name, command->summary,
                               command == commands ? " (the default)" : "");
        g_string_append(examples, command->examples);
    }
    g_string_append(summary, "\n\nFormats for export:");
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        g_string_append_printf(summary, "\n  %-9s %s (%s)", (*exporter)->name, (*exporter)->summary,
                               (*exporter)->extensions[0]);
    g_option_context_set_summary(context, summary->str);
    g_option_context_set_description(context, examples->str);
}

static void take_arguments(struct options *options, char **words) {
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (const struct command *command = commands; command->name; command++)
        g_ptr_array_add(list, (void *)command->name);
    g_ptr_array_add(list, NULL);
    const char *const *names = (const char *const *)list->pdata;
    for (; *words; words++) {
        int index = options->command ? -1 : choice_find(*words, names);
        const char *nearest = choice_nearest(*words, names);
        if (index >= 0)
            options->command = &commands[index];
        else if (!options->command && nearest && access(*words, F_OK) != 0)
            fail(EXIT_USAGE, "'%s' is no command and no trace; did you mean '%s'?", *words,
                 nearest);
        else if (!strcmp(*words, "--"))
            continue;
        else if (options->trace)
            fail(EXIT_USAGE, "%s: '%s' and '%s'; see --help",
                 options->command ? "one trace at a time, not" : "no command among", options->trace,
                 *words);
        else
            options->trace = *words;
    }
    options->command = options->command ? options->command : commands;
    options->trace = options->trace ? options->trace : DEFAULT_TRACE;
}

static const struct exporter *exporter_for_extension(const char *extension) {
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        if (choice_find(extension, (*exporter)->extensions) >= 0)
            return *exporter;
    return NULL;
}

static const struct exporter *choose_exporter(const char *extension) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        g_ptr_array_add(names, (void *)(*exporter)->name);
    g_ptr_array_add(names, NULL);
    if (typed.format)
        return exporters[choice_require("--format", typed.format, (const char **)names->pdata)];
    const struct exporter *exporter = exporter_for_extension(extension);
    if (!exporter)
        fail(EXIT_USAGE, "export needs --format, which is one of: %s",
             g_strjoinv(", ", (char **)names->pdata));
    return exporter;
}

static enum table_format choose_table_format(const char *extension) {
    static const char *const names[] = {"text", "json", "csv", NULL};
    if (typed.format)
        return choice_require("--format", typed.format, names);
    const struct exporter *exporter = exporter_for_extension(extension);
    if (exporter)
        fail(EXIT_USAGE, "%s is the extension of a %s file; `profrt-dump export` writes those",
             extension, exporter->name);
    int index = *extension ? choice_find(extension + 1, names) : -1;
    return index < 0 ? TABLE_TEXT : (enum table_format)index;
}

static void choose_format(struct options *options) {
    static const char *const weights[] = {"time", "calls", NULL};
    const char *dot = typed.output ? strrchr(typed.output, '.') : NULL;
    const struct exporter *exporter = NULL;
    if (options->command->write) {
        options->write = options->command->write;
        options->request.format = choose_table_format(dot ? dot : "");
    } else {
        exporter = choose_exporter(dot ? dot : "");
        options->write = exporter->write;
        options->is_binary = exporter->is_binary;
    }
    if (typed.weight && !(exporter && exporter->has_weight))
        fail(EXIT_USAGE, "--weight does not apply to %s",
             exporter ? exporter->name : options->command->name);
    if (typed.weight)
        options->request.weight = choice_require("--weight", typed.weight, weights);
}

static void choose_rows(const struct command *command, struct request *request) {
    static const char *const keys[] = {"self", "total", "calls", "name", NULL};
    if ((typed.sort && !command->can_sort) || (typed.top && !command->has_top))
        fail(EXIT_USAGE, "%s does not apply to %s",
             typed.top && !command->has_top ? "--top" : "--sort", command->name);
    if (typed.top && typed.all)
        fail(EXIT_USAGE, "give --top or --all, not both");
    request->sort =
        typed.sort ? (enum sort_key)choice_require("--sort", typed.sort, keys) : command->sort;
    request->top = typed.top ? option_count("--top", typed.top) : 0;
    request->wants_all = typed.all;
}

void options_parse(struct options *options, int count, char **words) {
    *options = (struct options){.request.selection = selection_new()};
    g_set_prgname("profrt-dump");
    g_autoptr(GOptionContext) context = g_option_context_new("[COMMAND] [TRACE]");
    g_option_context_set_main_group(context, select_options_new(options->request.selection));
    g_option_context_add_main_entries(context, entries, NULL);
    describe(context);
    GError *error = NULL;
    if (!g_option_context_parse(context, &count, &words, &error))
        fail(EXIT_USAGE, "%s; see --help", error->message);
    if (typed.version) {
        puts("profrt-dump " PROFRT_VERSION);
        exit(EXIT_SUCCESS);
    }
    words[count] = NULL;
    take_arguments(options, words + 1);
    options->output = typed.output;
    choose_format(options);
    choose_rows(options->command, &options->request);
}
