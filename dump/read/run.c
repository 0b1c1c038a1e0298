#include "run.h"

#include "locate.h"
#include "process.h"

const struct run_limits run_default_limits = {
    .memory = 512 << 20,
    .live_size = 4ULL << 30,
    .verified_timeline = 32 << 20,
    .paths = 30 * 1000 * 1000,
    .depth = 10 * 1000 * 1000,
};

void run_refuse(struct run *run, const char *format, ...) {
    if (run->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    run->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

bool run_spend(struct run *run, uint64_t bytes) {
    if (bytes > run->limits.memory)
        run_refuse(run,
                   "%s: its names and profiles unpack to over %d times their stored size, "
                   "which is past the limit",
                   run->path, RUN_EXPANSION);
    else
        run->limits.memory -= bytes;
    return !run->refusal;
}

void process_complain(struct process *process, enum process_file file, const char *format, ...) {
    struct run *run = process->run;
    process->is_damaged = true;
    if (run->problem_count++ >= RUN_MAX_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *name = g_path_get_basename(process->files[file]);
    g_ptr_array_add(run->problems, g_strdup_printf("%s: %s", name, what));
}

bool run_is_complete(const struct run *run) {
    for (guint i = 0; i < run->processes->len; i++)
        if (!process_is_complete(run->processes->pdata[i]))
            return false;
    return true;
}

static int compare_starts(const void *left, const void *right) {
    const struct process *first = *(struct process *const *)left;
    const struct process *second = *(struct process *const *)right;
    /* An unknown start, which is zero, sorts last. */
    return order_of(first->record.start_unix_ns - 1, second->record.start_unix_ns - 1);
}

static void align_processes(struct run *run) {
    g_ptr_array_sort(run->processes, compare_starts);
    run->start_unix_ns = ((struct process *)run->processes->pdata[0])->record.start_unix_ns;
    for (guint i = 0; i < run->processes->len; i++) {
        struct process *process = run->processes->pdata[i];
        if (process->record.start_unix_ns)
            process->start_ns = process->record.start_unix_ns - run->start_unix_ns;
        run->wall_ns = MAX(run->wall_ns, sum_of(process->start_ns, process->wall_ns));
    }
}

struct run *run_open(const char *path, const struct run_limits *limits) {
    struct run *run = g_new0(struct run, 1);
    run->limits = *limits;
    run->processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    run->problems = g_ptr_array_new_with_free_func(g_free);
    run->catalog = catalog_new(run);
    run->function_id_limit = FUNCTION_FIRST;
    locate_processes(run, path);
    bool is_recognized = false;
    for (guint i = 0; i < run->processes->len && !run->refusal; i++) {
        struct process *process = run->processes->pdata[i];
        process_load(process);
        is_recognized |= process->is_recognized;
    }
    if (!is_recognized)
        run_refuse(run, "%s: no trace can be read here (%s)", run->path,
                   run->problems->len ? (char *)run->problems->pdata[0] : "nothing is stored yet");
    if (!run->refusal) {
        align_processes(run);
        catalog_finish(run->catalog);
    }
    return run;
}

void run_free(struct run *run) {
    g_ptr_array_unref(run->processes);
    g_ptr_array_unref(run->problems);
    catalog_free(run->catalog);
    g_free(run->refusal);
    g_free(run->path);
    g_free(run);
}
