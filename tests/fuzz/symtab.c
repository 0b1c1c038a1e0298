/* libFuzzer: the input is an ELF file, or else a linker name. */
#include "symtab.h"

#include <stdlib.h>
#include <string.h>

static void check_name(const char *linker, enum language language) {
    static struct name name;
    name_from_linker(linker, language, &name);
    if (strnlen(name.shown, NAME_MAX_SIZE) == NAME_MAX_SIZE || !*name.shown != !*linker)
        abort();
}

static void check_within(struct elf_image image, const void *start, size_t size) {
    const uint8_t *bytes = start;
    if (size && (bytes < image.data || bytes + size > image.data + image.size))
        abort();
}

static void check_symbols(struct elf_image image) {
    void *memory = calloc(1, symtab_size(image));
    const struct symtab *symtab = symtab_build(image, memory);
    for (size_t i = 0; i < symtab_count(symtab); i++) {
        struct symbol symbol;
        struct symbol found;
        symtab_get(symtab, i, &symbol);
        if (!symtab_find(symtab, symbol.address, &found) || found.linker != symbol.linker)
            abort();
        check_within(image, symbol.file, symbol.file ? strlen(symbol.file) : 0);
        check_name(symbol.linker, symbol.language);
    }
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct elf_image image = {data, size};
    struct elf_facts facts;
    if (elf_read_facts(image, &facts)) {
        check_within(image, facts.build_id, facts.build_id_size);
        check_within(image, facts.debug_link, facts.debug_link ? strlen(facts.debug_link) : 0);
    } else {
        char *linker = strndup((const char *)data, size);
        for (enum language language = LANGUAGE_UNKNOWN; language <= LANGUAGE_FORTRAN; language++)
            check_name(linker, language);
        free(linker);
    }
    uint64_t address;
    elf_address_of_offset(image, size / 2, &address);
    check_symbols(image);
    return 0;
}
