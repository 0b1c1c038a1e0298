/* Where a module's separate debug file may lie, and how to know it. */
#ifndef PROFRT_DEBUG_LINK_H
#define PROFRT_DEBUG_LINK_H

#include "symtab.h"

/* Offers each path that might hold it, until `take` returns true. `module_path` may be null. */
bool debug_link_search(const char *module_path, const struct elf_facts *module,
                       bool (*take)(const char *path, void *context), void *context);

/* Also true when neither has one. */
bool debug_link_same_build_id(const struct elf_facts *one, const struct elf_facts *other);

/* Whether this file is of the module's build. Without a build id, its CRC-32 tells. */
bool debug_link_fits(const struct elf_facts *module, struct elf_image file,
                     uint32_t (*crc32_of)(struct elf_image file));

#endif
