#include "selection.h"

#include <fnmatch.h>

struct thread_range {
    guint64 first, last;
};

static void *allocate_for_filter(void *blocks, size_t size) {
    void *block = g_try_malloc0(size);
    g_ptr_array_add(blocks, block);
    return block;
}

struct selection *selection_new(void) {
    struct selection *selection = g_new0(struct selection, 1);
    selection->to_ns = UINT64_MAX;
    selection->filter_memory = g_ptr_array_new_with_free_func(g_free);
    selection->filter = filter_create(allocate_for_filter, selection->filter_memory);
    selection->thread_ranges = g_array_new(false, false, sizeof(struct thread_range));
    selection->thread_globs = g_ptr_array_new_with_free_func(g_free);
    return selection;
}

void selection_free(struct selection *selection) {
    g_ptr_array_unref(selection->filter_memory);
    g_array_unref(selection->thread_ranges);
    g_ptr_array_unref(selection->thread_globs);
    g_free(selection->verdicts);
    g_free(selection->bindings);
    g_free(selection);
}

static bool parse_number(char *text, guint64 *number) {
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, number, NULL);
}

static bool add_range(struct selection *selection, const char *text) {
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    struct thread_range range;
    if (!parse_number(ends[0], &range.first) ||
        !parse_number(ends[1] ? ends[1] : ends[0], &range.last) || range.last < range.first)
        return false;
    g_array_append_val(selection->thread_ranges, range);
    return true;
}

bool selection_add_threads(struct selection *selection, const char *list) {
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item))
            continue;
        if ((*item)[strspn(*item, "0123456789- ")])
            g_ptr_array_add(selection->thread_globs, g_strdup(*item));
        else if (!add_range(selection, *item))
            return false;
    }
    return selection_limits_threads(selection);
}

bool selection_has_thread(const struct selection *selection, const struct thread *thread) {
    for (guint i = 0; i < selection->thread_ranges->len; i++) {
        struct thread_range range = g_array_index(selection->thread_ranges, struct thread_range, i);
        if (thread->record.id >= range.first && thread->record.id <= range.last)
            return true;
    }
    for (guint i = 0; i < selection->thread_globs->len; i++)
        if (fnmatch(selection->thread_globs->pdata[i], thread->name, 0) == 0)
            return true;
    return !selection_limits_threads(selection);
}

GPtrArray *selection_threads(const struct selection *selection) {
    GPtrArray *selected = g_ptr_array_new();
    const GPtrArray *processes = selection->run->processes;
    for (guint i = 0; i < processes->len; i++) {
        const GPtrArray *threads = ((struct process *)processes->pdata[i])->threads;
        for (guint j = 0; j < threads->len; j++)
            if (selection_has_thread(selection, threads->pdata[j]))
                g_ptr_array_add(selected, threads->pdata[j]);
    }
    return selected;
}

static struct filter_subject subject_of(const struct trace_symbol *symbol) {
    return (struct filter_subject){symbol->shown, symbol->linker, symbol->is_fortran};
}

static void judge_symbols(struct selection *selection, const GPtrArray *symbols) {
    for (guint i = 0; i < symbols->len; i++) {
        const struct trace_symbol *symbol = symbols->pdata[i];
        struct filter_subject subject = subject_of(symbol);
        if (symbol->kind == KIND_LABEL)
            continue;
        unsigned verdict = filter_judge(selection->filter, &subject);
        /* At run time, a contained procedure goes by its name without the host. */
        subject.shown += symbol->host_length;
        if (symbol->host_length)
            verdict |= filter_judge(selection->filter, &subject);
        selection->verdicts[symbol->index] = (uint8_t)verdict;
    }
    if (!filter_has_unmatched(selection->filter))
        return;
    for (guint i = 0; i < symbols->len; i++) {
        const struct trace_symbol *symbol = symbols->pdata[i];
        struct filter_subject subject = subject_of(symbol);
        if (symbol->kind != KIND_LABEL)
            filter_offer(selection->filter, &subject);
    }
}

void selection_apply(struct selection *selection, struct run *run) {
    selection->run = run;
    selection->policy = filter_policy_of(selection->filter);
    selection->verdicts = g_new0(uint8_t, run->catalog->symbols->len);
    if (selection->policy.kinds)
        judge_symbols(selection, run->catalog->symbols);
    /* One table serves each process in turn, so sparse ids cost it once. */
    selection->binding_count = run->function_id_limit;
    selection->bindings = g_new0(struct binding, selection->binding_count);
    /* Merged paths may hold included functions. */
    selection->bindings[FUNCTION_MERGED] =
        (struct binding){.function = INDEX_MERGED, .verdict = FILTER_INCLUDE};
}

void selection_bind(struct selection *selection, const struct process *process) {
    if (selection->bound == process)
        return;
    for (guint i = 0; selection->bound && i < selection->bound->symbols->len; i++) {
        uint32_t id = g_array_index(selection->bound->symbols, struct symbol_use, i).id;
        selection->bindings[id] = (struct binding){0};
    }
    selection->bound = process;
    for (guint i = 0; i < process->symbols->len; i++) {
        struct symbol_use use = g_array_index(process->symbols, struct symbol_use, i);
        selection->bindings[use.id] = (struct binding){
            use.symbol->function, selection->verdicts[use.symbol->index], use.symbol->is_part};
    }
}
