/* Bounded reads of an ELF image, for use within this folder. The image need not be aligned. */
#ifndef PROFRT_IMAGE_H
#define PROFRT_IMAGE_H

#include "symtab.h"

#include <elf.h>
#include <string.h>

/* Cut to its last terminator, so that every offset in it starts a whole string. */
struct elf_strings {
    const char *text;
    size_t size;
};

struct elf_symbols {
    const uint8_t *rows;
    size_t count;
    struct elf_strings names;
};

/* False when there is no such section. */
bool elf_read_section(struct elf_image image, size_t index, Elf64_Shdr *section);

/* The table of this section type; empty when the image has none that is whole. */
struct elf_symbols elf_read_symbols(struct elf_image image, uint32_t type);

static inline const char *elf_string(struct elf_strings strings, size_t offset) {
    return offset < strings.size ? strings.text + offset : "";
}

static inline Elf64_Sym elf_symbol(const struct elf_symbols *symbols, size_t index) {
    Elf64_Sym symbol;
    memcpy(&symbol, symbols->rows + index * sizeof symbol, sizeof symbol);
    return symbol;
}

static inline bool elf_is_function(const Elf64_Sym *symbol) {
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

#endif
