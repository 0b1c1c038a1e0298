/* Where the time went, by function. */
#include "notes.h"
#include "summary.h"
#include "words.h"

enum {
    SCREEN_LINES = 23, /* and the prompt */
    TABLE_EXTRA_LINES = 3,
    LEAST_ROWS = 3,
    STACK_LINES = 4,
    LEAST_NAME_WIDTH = 20,
};

static guint rows_asked_for(const struct request *request, const GArray *functions) {
    return request->top ? (guint)MIN(request->top, functions->len) : functions->len;
}

static void write_table(const struct request *request, const struct profile *profile,
                        const GArray *functions) {
    static const char *const columns[] = {FUNCTION_COLUMNS, COST_COLUMNS, NULL};
    struct table table = table_begin(request, "functions", columns);
    for (guint i = 0; i < rows_asked_for(request, functions); i++) {
        const struct function_cost *row = &g_array_index(functions, struct function_cost, i);
        table_function(&table, row->function);
        table_cost(&table, &row->cost);
    }
    table_end(&table, summary_of_profile(request, profile, &table));
}

/* What a screen has left after the heading, the notes and the warnings. */
static guint rows_that_fit(const struct request *request, const struct profile *profile) {
    char *text = NULL;
    size_t size = 0;
    struct request trial = *request;
    trial.messages = open_memstream(&text, &size);
    if (!trial.messages)
        return LEAST_ROWS;
    summary_print_heading(trial.messages, profile, request->width);
    summary_print_notes(trial.messages, profile, request->width, STACK_LINES);
    notes_warn(&trial);
    fclose(trial.messages);
    int rows = SCREEN_LINES - TABLE_EXTRA_LINES;
    for (size_t i = 0; i < size; i++)
        rows -= text[i] == '\n';
    free(text);
    return (guint)MAX(rows, LEAST_ROWS);
}

static void print_rows(const struct request *request, const struct profile *profile,
                       const GArray *functions, guint count) {
    const struct function_cost *rows = &g_array_index(functions, struct function_cost, 0);
    int calls_width = (int)strlen("calls");
    for (guint i = 0; i < count; i++)
        calls_width = MAX(calls_width, (int)strlen(words_for_count(rows[i].cost.calls).text));
    fprintf(request->out, "\n%8s %6s  %8s %6s  %*s  function\n", "self", "", "total", "",
            calls_width, "calls");
    bool has_estimates = false;
    for (const struct function_cost *row = rows; row < rows + count; row++) {
        const struct cost *cost = &row->cost;
        int used =
            fprintf(request->out, "%8s %6s  %8s %6s  %*s  ",
                    words_for_time(cost->self_ns, cost->self_is_estimate).text,
                    words_for_share(cost->self_ns, profile->recorded_ns).text,
                    words_for_time(cost->total_ns, cost->total_is_estimate).text,
                    words_for_share(cost->total_ns, profile->recorded_ns).text, calls_width,
                    cost->calls || !profile->is_sampled ? words_for_count(cost->calls).text : "-");
        int room = MAX((int)request->width - used, LEAST_NAME_WIDTH);
        g_autofree char *label = function_label(row->function, request->width ? (unsigned)room : 0);
        fprintf(request->out, "%s\n", label);
        has_estimates |= cost->self_is_estimate || cost->total_is_estimate;
    }
    summary_print_legend(request->out, functions->len - count, "more function", "more functions",
                         has_estimates);
}

static void write_text(const struct request *request, const struct profile *profile,
                       const GArray *functions) {
    guint count = rows_asked_for(request, functions);
    if (!request->top && !request->wants_all)
        count = MIN(count, rows_that_fit(request, profile));
    summary_print_heading(request->out, profile, request->width);
    if (count)
        print_rows(request, profile, functions, count);
    summary_print_notes(request->out, profile, request->width,
                        request->wants_all ? 0 : STACK_LINES);
}

void report_write(const struct request *request) {
    struct profile *profile = profile_build(request->selection);
    if (!request->run->refusal) {
        g_autoptr(GArray) functions = profile_functions(profile, request->sort);
        (request->format == TABLE_TEXT ? write_text : write_table)(request, profile, functions);
    }
    profile_free(profile);
}
