#include "functions.h"

#include "journal.h"
#include "memory.h"
#include "rules.h"
#include "system.h"
#include "workbench.h"

#define OTHER_LABELS "[other names]"

enum {
    MOST_LABELS = 1 << 20
};

static struct functions {
    struct map by_address, by_label;
    struct function *all;
    uint32_t count, labels;
} functions;

struct query {
    uintptr_t address;
    enum function_kind kind;
    const char *name;
    size_t size;
    struct function *found;
};

void functions_start(void) {
    functions = (struct functions){0};
}

struct function *functions_first(void) {
    return functions.all;
}

static struct function *define(struct function_record *fields, size_t room) {
    struct function *function = NULL;
    if (FUNCTION_FIRST + functions.count < FUNCTION_LIMIT)
        function = memory_allocate(sizeof *function + room);
    if (!function)
        return NULL;
    fields->id = function->id = FUNCTION_FIRST + functions.count++;
    function->kind = (uint8_t)fields->kind;
    function->language = (uint8_t)fields->language;
    function->next = functions.all;
    functions.all = function;
    fields->name.size = least(fields->name.size, NAME_MAX_SIZE - 1);
    journal_put(&(struct record){.type = RECORD_FUNCTION, .function = *fields});
    return function;
}

static struct function *define_code(struct module *module, uint64_t in_file, struct symbol symbol) {
    struct function *function =
        define(&(struct function_record){.kind = KIND_FUNCTION,
                                         .module = module ? module_id(module) : 0,
                                         .address = in_file,
                                         .language = symbol.language,
                                         .local = symbol.is_local,
                                         .name = bytes_of_text(symbol.linker),
                                         .file = bytes_of_text(symbol.file)},
               0);
    if (function) {
        function->name = symbol.linker;
        function->size = (uint32_t)symbol.size;
        function->module = module;
    }
    return function;
}

static void bind_address(void *argument) {
    struct query *query = argument;
    query->found = map_find(&functions.by_address, query->address);
    if (query->found)
        return;
    uint64_t in_file = 0;
    struct module *module = modules_find(query->address, &in_file);
    struct symbol symbol = {0};
    const struct symtab *symtab = module ? module_symbols(module) : NULL;
    if (symtab && symtab_find(symtab, in_file, &symbol))
        in_file = symbol.address;
    else
        symbol = (struct symbol){0};
    struct function *function = module ? map_find(&module->functions, in_file + 1) : NULL;
    if (!function && (function = define_code(module, in_file, symbol)) && module)
        map_put(&module->functions, in_file + 1, function);
    if (function) {
        rules_judge(function);
        map_put(&functions.by_address, query->address, function);
    }
    query->found = function;
}

struct function *function_at(uintptr_t address) {
    struct query query = {.address = address, .found = map_find(&functions.by_address, address)};
    if (!query.found && address)
        workbench_run_locked(bind_address, &query);
    return query.found;
}

static bool is_named(const struct function *function, const struct query *query) {
    size_t same = 0;
    while (same < query->size && function->name[same] == query->name[same])
        same++;
    return same == query->size && !function->name[same] && function->kind == query->kind;
}

/* Sets query->found, and returns the key under which the label is or would be. */
static uint64_t find_label(struct query *query) {
    while (query->size < LABEL_MAX_SIZE && query->name[query->size])
        query->size++;
    uint64_t key = hash_text(query->kind, query->name, query->size) | 1;
    while ((query->found = map_find(&functions.by_label, key)) && !is_named(query->found, query))
        key += 2;
    return key;
}

static void define_label(void *argument) {
    struct query *query = argument;
    uint64_t key = find_label(query);
    if (!query->found && functions.labels >= MOST_LABELS) {
        *query = (struct query){.kind = query->kind, .name = OTHER_LABELS};
        key = find_label(query);
    }
    if (query->found)
        return;
    struct bytes name = {(const uint8_t *)query->name, query->size};
    query->found =
        define(&(struct function_record){.kind = query->kind, .language = LANGUAGE_C, .name = name},
               name.size + 1);
    if (query->found) {
        query->found->name = memcpy(query->found + 1, name.data, name.size);
        functions.labels++;
        rules_judge(query->found);
        map_put(&functions.by_label, key, query->found);
    }
}

struct function *function_named(enum function_kind kind, const char *name) {
    struct query query = {.kind = kind, .name = name ? name : ""};
    find_label(&query);
    if (!query.found)
        workbench_run_locked(define_label, &query);
    return query.found;
}

void functions_forget(uintptr_t start, uintptr_t end) {
    map_remove_range(&functions.by_address, start, end);
}
