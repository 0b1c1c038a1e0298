#include "debug_files.h"

#include "debug_link.h"
#include "source.h"

#include <sys/stat.h>
#include <zlib.h>

struct debug_files {
    const struct module *module;
    GPtrArray *mappings; /* GMappedFile: the module's file and its separate debug files */
    void *symtab_memory;
    const struct symtab *symtab;
    struct dwarf_facts *dwarf;
    bool has_sought_symtab, has_sought_dwarf;
};

struct debug_files *debug_files_new() {
    struct debug_files *files = g_new0(struct debug_files, 1);
    files->mappings = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref);
    return files;
}

static void close_module(struct debug_files *files) {
    if (files->dwarf)
        dwarf_facts_close(files->dwarf);
    files->dwarf = nullptr;
    g_ptr_array_set_size(files->mappings, 0);
    g_clear_pointer(&files->symtab_memory, g_free);
    files->has_sought_symtab = files->has_sought_dwarf = false;
    files->symtab = nullptr;
}

void debug_files_free(struct debug_files *files) {
    close_module(files);
    g_ptr_array_unref(files->mappings);
    g_free(files);
}

static struct elf_image image_of(GMappedFile *mapping) {
    return (struct elf_image){(const uint8_t *)g_mapped_file_get_contents(mapping),
                              g_mapped_file_get_length(mapping)};
}

static bool has_stamp(int descriptor, struct module_stamp stamp) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_size == stamp.size &&
           status.st_mtim.tv_sec == stamp.changed_s && status.st_mtim.tv_nsec == stamp.changed_ns;
}

/* Null on failure. */
static GMappedFile *map_file(const struct module *module, const char *path, bool *is_unchanged) {
    struct source source;
    if (!path || !source_open(&source, path))
        return nullptr;
    /* A private mapping, writable because libelf may change section headers in place. */
    GMappedFile *mapping = g_mapped_file_new_from_fd(source.descriptor, true, nullptr);
    *is_unchanged = has_stamp(source.descriptor, module->stamp);
    source_close(&source);
    return mapping;
}

/* Keeps it if it is of the traced build, and then `facts` are its own. Without a build id, it goes
 * by its stamp. */
static void take_own_file(struct debug_files *files, struct elf_facts *facts) {
    bool is_unchanged = false;
    g_autoptr(GMappedFile) mapping = map_file(files->module, files->module->file, &is_unchanged);
    struct elf_facts own;
    if (!mapping || !elf_read_facts(image_of(mapping), &own) ||
        !debug_link_same_build_id(&own, facts) || !(own.build_id_size || is_unchanged))
        return;
    *facts = own;
    g_ptr_array_add(files->mappings, g_steal_pointer(&mapping));
}

static uint32_t crc32_of(struct elf_image file) {
    return (uint32_t)crc32_z(0, file.data, file.size);
}

struct search {
    struct debug_files *files;
    struct elf_facts module;
};

/* All that fit are kept, since one may have the symbols and another the DWARF. */
static bool take_debug_file(const char *path, void *context) {
    struct search *search = context;
    g_autoptr(GMappedFile) mapping = map_file(search->files->module, path, &(bool){});
    if (mapping && debug_link_fits(&search->module, image_of(mapping), crc32_of))
        g_ptr_array_add(search->files->mappings, g_steal_pointer(&mapping));
    return false;
}

static void open_module(struct debug_files *files, const struct module *module) {
    if (module == files->module)
        return;
    close_module(files);
    files->module = module;
    if (!module)
        return;
    struct search search = {.files = files};
    search.module.build_id = g_bytes_get_data(module->build_id, &search.module.build_id_size);
    if (!search.module.build_id_size && !module->stamp.size)
        return;
    take_own_file(files, &search.module);
    debug_link_search(module->file, &search.module, take_debug_file, &search);
}

static void load_symtab(struct debug_files *files) {
    for (guint i = 0; i < files->mappings->len && !files->symtab_memory; i++) {
        struct elf_image image = image_of(files->mappings->pdata[i]);
        struct elf_facts facts;
        if (!elf_read_facts(image, &facts) || facts.is_stripped)
            continue;
        files->symtab_memory = g_malloc0(symtab_size(image));
        files->symtab = symtab_build(image, files->symtab_memory);
    }
}

void debug_files_find_symbol(struct debug_files *files, struct trace_symbol *symbol) {
    open_module(files, symbol->module);
    if (!files->has_sought_symtab)
        load_symtab(files);
    files->has_sought_symtab = true;
    struct symbol found;
    if (!files->symtab || !symtab_find(files->symtab, symbol->address, &found))
        return;
    g_free(symbol->linker);
    g_free(symbol->file);
    symbol->linker = g_strdup(found.linker);
    symbol->file = text_from_string(found.file);
    symbol->language = found.language;
    symbol->is_local = found.is_local;
}

struct dwarf_facts *debug_files_dwarf(struct debug_files *files, const struct module *module) {
    open_module(files, module);
    for (guint i = 0; i < files->mappings->len && !files->has_sought_dwarf && !files->dwarf; i++)
        files->dwarf = dwarf_facts_open(g_mapped_file_get_contents(files->mappings->pdata[i]),
                                        g_mapped_file_get_length(files->mappings->pdata[i]));
    files->has_sought_dwarf = true;
    return files->dwarf;
}

uint64_t debug_files_dwarf_cost(struct debug_files *files, const struct module *module) {
    open_module(files, module);
    uint64_t cost = 0;
    for (guint i = 0; i < files->mappings->len; i++)
        cost += dwarf_facts_open_cost(g_mapped_file_get_contents(files->mappings->pdata[i]),
                                      g_mapped_file_get_length(files->mappings->pdata[i]));
    return cost;
}
