#include "debug_file.h"

#include "debug_link.h"
#include "keeper.h"
#include "system.h"

struct search {
    const struct elf_facts *module;
    struct elf_image *found;
};

static uint32_t crc32_of(struct elf_image image) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < image.size; i++) {
        crc ^= image.data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static bool take(const char *path, void *context) {
    const struct search *search = context;
    const uint8_t *data = nullptr;
    long size = keeper_map_file(path, &data);
    if (size <= 0)
        return false;
    struct elf_image file = {data, (size_t)size};
    struct elf_facts facts;
    if (!elf_read_facts(file, &facts) || facts.is_stripped ||
        !debug_link_fits(search->module, file, crc32_of)) {
        SYSTEM(munmap, data, size);
        return false;
    }
    *search->found = file;
    return true;
}

bool debug_file_find(const char *module_path, const struct elf_facts *facts,
                     struct elf_image *image) {
    return debug_link_search(module_path, facts, take, &(struct search){facts, image});
}
