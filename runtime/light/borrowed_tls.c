#include "borrowed_tls.h"

#include "memory.h"
#include "sampling.h"
#include "slot.h"
#include "system.h"

#include <errno.h>
#include <link.h>
#include <string.h>

enum {
    /* For the libraries that came with libunwind, which no list of the host's shows. */
    SPARE_SIZE = 64 << 10,
    DESCRIPTOR_SIZE = 2 * ARCH_PAGE_SIZE,
};

struct layout {
    size_t total_size;
    const char *libc_block;
    size_t libc_size;
};

static char *thread_pointer;
static bool has_entered;

static int measure(struct dl_phdr_info *module, size_t size, void *argument) {
    (void)size;
    struct layout *layout = argument;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_TLS)
            continue;
        layout->total_size += segment->p_memsz + segment->p_align;
        /* A static program has one block, which some versions of glibc do not report. */
        const char *block = module->dlpi_tls_data;
        if (!block && !module->dlpi_name[0])
            block = arch_thread_pointer() - round_up(segment->p_memsz, most(segment->p_align, 1));
        if ((uintptr_t)&errno - (uintptr_t)block < segment->p_memsz) {
            layout->libc_block = block;
            layout->libc_size = segment->p_memsz;
        }
    }
    return 0;
}

/* libc's block is copied for its pointers to the locale. Other libraries find theirs zeroed. */
void borrowed_tls_prepare(void) {
    struct layout layout = {.total_size = SPARE_SIZE};
    dl_iterate_phdr(measure, &layout);
    const char *own = arch_thread_pointer();
    size_t size = round_up(layout.total_size, ARCH_PAGE_SIZE);
    bool is_static = (uintptr_t)own - (uintptr_t)layout.libc_block <= size;
    char *memory = is_static ? memory_allocate(size + DESCRIPTOR_SIZE) : NULL;
    if (!memory)
        return;
    memcpy(memory + size - (own - layout.libc_block), layout.libc_block, layout.libc_size);
    memcpy(memory + size, own, ARCH_THREAD_HEADER_SIZE);
    __atomic_store_n(&thread_pointer, memory + size, __ATOMIC_RELEASE);
}

void borrowed_tls_start(void) {
    has_entered = false;
}

bool borrowed_tls_enter(void) {
    char *pointer = __atomic_load_n(&thread_pointer, __ATOMIC_ACQUIRE);
    if (pointer && !has_entered) {
        arch_adopt_thread_header(pointer);
        /* A parent's keeper may have been on its workbench at the fork. */
        slot_set(NULL);
        has_entered = true;
    }
    return has_entered;
}
