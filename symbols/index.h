/* The index of a symbol table, for use within this folder. */
#ifndef PROFRT_INDEX_H
#define PROFRT_INDEX_H

#include "image.h"

/*
 * A function is one key: its distance from `base` above the number of its symbol. Keys sort by
 * address, and at 8 bytes they keep down the page faults that are most of the cost of building.
 */
struct symtab {
    struct elf_image image;
    struct elf_symbols symbols;
    struct elf_symbols imports; /* for PLT entries; numbered on from `symbols` */
    uint64_t base;
    unsigned number_bits;
    uint64_t *keys;
    size_t count;
    uint32_t *files; /* the numbers of the STT_FILE symbols, ascending */
    size_t file_count;
    bool has_fortran;
};

static inline size_t key_number(const struct symtab *symtab, uint64_t key) {
    return key & ((UINT64_C(1) << symtab->number_bits) - 1);
}

static inline uint64_t key_address(const struct symtab *symtab, uint64_t key) {
    return symtab->base + (key >> symtab->number_bits);
}

static inline Elf64_Sym symtab_row(const struct symtab *symtab, size_t number) {
    if (number < symtab->symbols.count)
        return elf_symbol(&symtab->symbols, number);
    return elf_symbol(&symtab->imports, number - symtab->symbols.count);
}

static inline const char *symtab_name(const struct symtab *symtab, size_t number) {
    bool is_import = number >= symtab->symbols.count;
    return elf_string(is_import ? symtab->imports.names : symtab->symbols.names,
                      symtab_row(symtab, number).st_name);
}

/* Whether any part of the module shows a sign of Fortran. */
bool origin_has_fortran(const struct symtab *symtab);

/* Fills in the file, the language and the locality of the function at this index. */
void origin_describe(const struct symtab *symtab, size_t index, struct symbol *symbol);

#endif
