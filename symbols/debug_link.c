#include "debug_link.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

enum {
    MOST_BUILD_ID_SIZE = 64
};

bool debug_link_search(const char *module_path, const struct elf_facts *module,
                       bool (*take)(const char *path, void *context), void *context) {
    char path[PATH_MAX];
    if (module->build_id_size > 1 && module->build_id_size <= MOST_BUILD_ID_SIZE) {
        char digits[2 * MOST_BUILD_ID_SIZE + 1];
        for (size_t i = 0; i < module->build_id_size; i++)
            (void)snprintf(digits + 2 * i, 3, "%02x", module->build_id[i]);
        (void)snprintf(path, sizeof path, SYSTEM_FOLDER "/.build-id/%.2s/%s.debug", digits,
                       digits + 2);
        if (take(path, context))
            return true;
    }
    static const struct {
        const char *before, *after;
    } places[] = {{"", ""}, {"", "/.debug"}, {SYSTEM_FOLDER, ""}};
    const char *slash = module_path && module->debug_link ? strrchr(module_path, '/') : nullptr;
    for (size_t i = 0; slash && i < sizeof places / sizeof *places; i++) {
        (void)snprintf(path, sizeof path, "%s%.*s%s/%s", places[i].before,
                       (int)(slash - module_path), module_path, places[i].after,
                       module->debug_link);
        if (take(path, context))
            return true;
    }
    return false;
}

bool debug_link_same_build_id(const struct elf_facts *one, const struct elf_facts *other) {
    return one->build_id_size == other->build_id_size &&
           (!one->build_id_size || memcmp(one->build_id, other->build_id, one->build_id_size) == 0);
}

bool debug_link_fits(const struct elf_facts *module, struct elf_image file,
                     uint32_t (*crc32_of)(struct elf_image file)) {
    struct elf_facts facts;
    return elf_read_facts(file, &facts) &&
           (module->build_id_size ? debug_link_same_build_id(module, &facts)
                                  : crc32_of(file) == module->debug_link_crc);
}
