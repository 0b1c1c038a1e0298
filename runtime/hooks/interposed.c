/* Two functions of libc that the runtime stands in front of. Both are weak, and pass all on. */
#include "interposed.h"

#include "runtime.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdarg.h>
#include <unistd.h>

/* In a static program, libc's own under another name, if anything can open a library at all. */
extern typeof(dlclose) __dlclose __attribute__((weak));
#pragma weak dlsym
extern typeof(clone) __clone;
/* Only a static program has it; see leaving.c. */
extern typeof(execvpe) __execvpe __attribute__((weak));

static uint64_t unloads;

uint64_t interposed_unloads() {
    return __atomic_load_n(&unloads, __ATOMIC_ACQUIRE);
}

/* A library that comes after libc has no next one, but may still be bound to its own. */
void *interposed_next(const char *name) {
    if (__execvpe || !dlsym)
        return nullptr;
    void *found = dlsym(RTLD_NEXT, name);
    return found ? found : dlsym(RTLD_DEFAULT, name);
}

int interposed_close(void *handle) {
    static typeof(dlclose) *next;
    if (!next)
        next = __dlclose || !dlsym ? __dlclose : (typeof(dlclose) *)dlsym(RTLD_NEXT, "dlclose");
    return next ? next(handle) : 0;
}

/* A library that was linked without the hooks does not announce its unloading. */
INTERPOSED int dlclose(void *handle) {
    int result = interposed_close(handle);
    __atomic_fetch_add(&unloads, 1, __ATOMIC_RELEASE);
    instance()->after_dlclose();
    return result;
}

INTERPOSED int clone(int (*fn)(void *), void *child_stack, int flags, void *arg, ...) {
    va_list rest;
    va_start(rest, arg);
    void *parent_tid = va_arg(rest, void *);
    void *tls = va_arg(rest, void *);
    void *child_tid = va_arg(rest, void *);
    va_end(rest);
    bool shares_slot = (flags & (CLONE_VM | CLONE_VFORK | CLONE_SETTLS)) == CLONE_VM;
    if (shares_slot)
        instance()->before_sharing_slot();
    int tid = __clone(fn, child_stack, flags, arg, parent_tid, tls, child_tid);
    if (shares_slot)
        instance()->after_sharing_slot(tid);
    return tid;
}
