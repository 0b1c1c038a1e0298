/* Sorts a module's functions by address, and finds them. */
#include "index.h"

enum {
    MAX_SYMBOLS = 1 << 28,
    MAX_DIGIT_BITS = 11,
    SMALL_DIGIT_BITS = 6, /* clearing and summing the counts must not outweigh a small table */
    SMALL_TABLE = 512,
    PLT_ENTRY_SIZE = 16,
};

static void read_tables(struct elf_image image, struct symtab *symtab) {
    symtab->image = image;
    symtab->symbols = elf_read_symbols(image, SHT_SYMTAB);
    symtab->imports = elf_read_symbols(image, SHT_DYNSYM);
    if (!symtab->symbols.count) {
        symtab->symbols = symtab->imports;
        symtab->imports.count = 0;
    }
    if (symtab->symbols.count + symtab->imports.count > MAX_SYMBOLS)
        symtab->symbols.count = symtab->imports.count = 0;
}

size_t symtab_size(struct elf_image image) {
    struct symtab symtab;
    read_tables(image, &symtab);
    size_t rows = symtab.symbols.count + symtab.imports.count;
    return sizeof symtab + rows * (2 * sizeof *symtab.keys + sizeof *symtab.files);
}

static unsigned bit_width(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint64_t lowest_code_address(struct elf_image image) {
    uint64_t lowest = UINT64_MAX;
    Elf64_Shdr section;
    for (size_t i = 0; elf_read_section(image, i, &section); i++) {
        if (section.sh_flags & SHF_EXECINSTR && section.sh_addr < lowest)
            lowest = section.sh_addr;
    }
    return lowest == UINT64_MAX ? 0 : lowest;
}

/*
 * Returns the bits that the distances use. An undefined function with a value is the PLT entry that
 * stands for it in a program that is not PIE; gold has those among the dynamic symbols only.
 */
static unsigned collect_functions(struct symtab *symtab) {
    const struct symtab fixed = *symtab;
    uint64_t used = 0;
    size_t count = 0;
    for (size_t number = 0; number < fixed.symbols.count + fixed.imports.count; number++) {
        Elf64_Sym row = symtab_row(&fixed, number);
        bool is_import = number >= fixed.symbols.count;
        if (ELF64_ST_TYPE(row.st_info) == STT_FILE && !is_import)
            fixed.files[symtab->file_count++] = (uint32_t)number;
        uint64_t distance = row.st_value - fixed.base;
        if (!elf_is_function(&row) || !row.st_value || !row.st_name || row.st_value < fixed.base ||
            distance > UINT64_MAX >> fixed.number_bits || (is_import && row.st_shndx != SHN_UNDEF))
            continue;
        fixed.keys[count++] = distance << fixed.number_bits | number;
        used |= distance;
    }
    symtab->count = count;
    return bit_width(used);
}

/* A radix sort, as it is linear and needs no allocation. Leaves `keys` in either array. */
static void sort_keys(struct symtab *symtab, uint64_t *spare, unsigned distance_bits) {
    size_t count = symtab->count;
    unsigned most_bits = count < SMALL_TABLE ? SMALL_DIGIT_BITS : MAX_DIGIT_BITS;
    unsigned passes = (distance_bits + most_bits - 1) / most_bits;
    unsigned digit_bits = passes ? (distance_bits + passes - 1) / passes : 0;
    uint32_t mask = (1u << digit_bits) - 1;
    for (unsigned done = 0; done < distance_bits; done += digit_bits) {
        unsigned shift = symtab->number_bits + done;
        uint64_t *keys = symtab->keys;
        uint32_t starts[(1 << MAX_DIGIT_BITS) + 1];
        memset(starts, 0, (mask + 2) * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift & mask) + 1]++;
        for (uint32_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[keys[i] >> shift & mask]++] = keys[i];
        symtab->keys = spare;
        spare = keys;
    }
}

/*
 * Lower is better. Libraries give their inner names leading underscores and a prefix
 * (`__libc_free`, `PMPI_Send`) and often make the public one weak, so the spelling counts before
 * the binding.
 */
static uint64_t alias_cost(const struct symtab *symtab, uint64_t key) {
    enum {
        ENOUGH = 255
    };
    size_t number = key_number(symtab, key);
    Elf64_Sym row = symtab_row(symtab, number);
    const char *name = symtab_name(symtab, number);
    size_t length = strnlen(name, ENOUGH);
    const char *version = memchr(name, '@', length);
    uint64_t cost = row.st_shndx != SHN_UNDEF && row.st_size == 0;
    cost = cost << 1 | (ELF64_ST_TYPE(row.st_info) == STT_GNU_IFUNC);
    cost = cost << 1 | (ELF64_ST_BIND(row.st_info) == STB_LOCAL);
    cost = cost << 1 | (version && version[1] != '@' && row.st_shndx != SHN_UNDEF);
    cost = cost << 2 | (name[0] != '_' ? 0 : name[1] != '_' ? 1 : 2);
    return cost << 8 | (version ? (size_t)(version - name) : length);
}

static void drop_aliases(struct symtab *symtab) {
    uint64_t *keys = symtab->keys;
    size_t kept = 0;
    for (size_t i = 0; i < symtab->count; i++) {
        if (!kept || (keys[i] ^ keys[kept - 1]) >> symtab->number_bits)
            keys[kept++] = keys[i];
        else if (alias_cost(symtab, keys[i]) < alias_cost(symtab, keys[kept - 1]))
            keys[kept - 1] = keys[i];
    }
    symtab->count = kept;
}

const struct symtab *symtab_build(struct elf_image image, void *memory) {
    struct symtab *symtab = memory;
    read_tables(image, symtab);
    size_t rows = symtab->symbols.count + symtab->imports.count;
    symtab->base = lowest_code_address(image);
    symtab->number_bits = bit_width(rows);
    symtab->keys = (uint64_t *)(symtab + 1);
    symtab->files = (uint32_t *)(symtab->keys + 2 * rows);
    unsigned distance_bits = collect_functions(symtab);
    sort_keys(symtab, symtab->keys + symtab->count, distance_bits);
    drop_aliases(symtab);
    symtab->has_fortran = origin_has_fortran(symtab);
    return symtab;
}

size_t symtab_count(const struct symtab *symtab) {
    return symtab->count;
}

/* A symbol with no size reaches to the next one, within its section. */
static uint64_t size_of(const struct symtab *symtab, size_t index, const Elf64_Sym *row) {
    if (row->st_size && row->st_shndx != SHN_UNDEF)
        return row->st_size;
    uint64_t size = 1;
    Elf64_Shdr section;
    if (row->st_shndx == SHN_UNDEF)
        size = PLT_ENTRY_SIZE;
    else if (elf_read_section(symtab->image, row->st_shndx, &section) &&
             row->st_value - section.sh_addr < section.sh_size)
        size = section.sh_size - (row->st_value - section.sh_addr);
    if (index + 1 == symtab->count)
        return size;
    uint64_t gap = key_address(symtab, symtab->keys[index + 1]) - row->st_value;
    return gap < size ? gap : size;
}

void symtab_get(const struct symtab *symtab, size_t index, struct symbol *symbol) {
    size_t number = key_number(symtab, symtab->keys[index]);
    Elf64_Sym row = symtab_row(symtab, number);
    symbol->linker = symtab_name(symtab, number);
    symbol->address = row.st_value;
    symbol->size = size_of(symtab, index, &row);
    origin_describe(symtab, index, symbol);
}

bool symtab_find(const struct symtab *symtab, uint64_t address, struct symbol *symbol) {
    size_t low = 0;
    for (size_t high = symtab->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (key_address(symtab, symtab->keys[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return false;
    symtab_get(symtab, low - 1, symbol);
    return address - symbol->address < symbol->size;
}
