/* The rare entries from the hooks, and from the loader. */
#include "actions.h"
#include "runtime.h"

#include <dlfcn.h>

void profrt_hook_load(uintptr_t code) {
    instance()->load(code);
}

void profrt_hook_unload(uintptr_t code) {
    instance()->unload(code);
}

void profrt_hook_unlinked(uintptr_t function, uintptr_t caller, uintptr_t hook_return,
                          uintptr_t stack, struct hooks_link *link, unsigned layout) {
    const struct runtime *runtime = instance();
    if (layout == HOOKS_LAYOUT)
        runtime->link(link);
    struct frame frame = {function, site_of(caller, hook_return), stack_mark_of(stack)};
    runtime->submit(NULL, &(struct action){.kind = hook_return ? ACTION_ENTER : ACTION_EXIT,
                                           .call = {frame, stack}});
}

/* In a static program, libc's own under another name, if anything can open a library at all. */
extern __typeof__(dlclose) __dlclose __attribute__((weak));
extern __typeof__(dlsym) dlsym __attribute__((weak));

/* A library that was linked without the hooks does not announce its unloading. */
__attribute__((weak, visibility("default"))) int dlclose(void *library) {
    static __typeof__(dlclose) *close_library;
    if (!close_library)
        close_library =
            __dlclose || !dlsym ? __dlclose : (__typeof__(dlclose) *)dlsym(RTLD_NEXT, "dlclose");
    int result = close_library ? close_library(library) : 0;
    instance()->after_dlclose();
    return result;
}
