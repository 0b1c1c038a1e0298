/* The separate debug file of a stripped module, looked for where gdb looks. */
#ifndef PROFRT_DEBUG_FILE_H
#define PROFRT_DEBUG_FILE_H

#include "symtab.h"

/* Needs the workbench's lock. Sets `image` only for a file from the same build. */
bool debug_file_find(const char *module_path, const struct elf_facts *facts,
                     struct elf_image *image);

#endif
