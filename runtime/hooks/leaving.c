/*
 * The ways to leave a process on purpose that run no exit handler. From outside, they look like a
 * kill, so the runtime stands in front of them. All are weak, and pass everything on.
 */
#include "interposed.h"
#include "runtime.h"
#include "system.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

/* In a static program, libc's own under another name. posix_spawnp() brings it into the link. */
extern typeof(execvpe) __execvpe __attribute__((weak));
__attribute__((used)) static typeof(posix_spawnp) *const brings_execvpe = posix_spawnp;

typedef int exec_function(const char *file, char *const argv[], char *const envp[]);

static struct {
    bool is_known;
    exec_function *execve, *execvpe;
    typeof(execv) *execv, *execvp;
    typeof(fexecve) *fexecve;
    typeof(_exit) *exit;
} next;

/* Early, since dlsym() is not safe in a forked child. */
__attribute__((constructor)) static void find_next() {
    next.execvpe = __execvpe ? __execvpe : (exec_function *)interposed_next("execvpe");
    next.execve = (exec_function *)interposed_next("execve");
    next.execv = (typeof(execv) *)interposed_next("execv");
    next.execvp = (typeof(execv) *)interposed_next("execvp");
    next.fexecve = (typeof(fexecve) *)interposed_next("fexecve");
    next.exit = (typeof(_exit) *)interposed_next("_exit");
    next.is_known = true;
}

static void prepare(enum departure departure) {
    if (!next.is_known)
        find_next();
    instance()->depart(departure);
}

/* `result` is libc's or the kernel's. */
static int fail(long result, bool is_kernels) {
    int error = is_kernels ? (int)-result : errno;
    instance()->depart(DEPARTURE_CALLED_OFF);
    errno = error;
    return -1;
}

static int replace(const char *path, char *const argv[], char *const envp[]) {
    prepare(DEPARTURE_EXEC);
    return fail(next.execve ? next.execve(path, argv, envp) : SYSTEM(execve, path, argv, envp),
                !next.execve);
}

static int search_and_replace(const char *file, char *const argv[], char *const envp[]) {
    prepare(DEPARTURE_EXEC);
    return fail(next.execvpe(file, argv, envp), false);
}

INTERPOSED int execve(const char *path, char *const argv[], char *const envp[]) {
    return replace(path, argv, envp);
}

INTERPOSED int execv(const char *path, char *const argv[]) {
    prepare(DEPARTURE_EXEC);
    return next.execv ? fail(next.execv(path, argv), false) : replace(path, argv, environ);
}

INTERPOSED int execvpe(const char *file, char *const argv[], char *const envp[]) {
    return search_and_replace(file, argv, envp);
}

INTERPOSED int execvp(const char *file, char *const argv[]) {
    prepare(DEPARTURE_EXEC);
    return next.execvp ? fail(next.execvp(file, argv), false)
                       : search_and_replace(file, argv, environ);
}

INTERPOSED int fexecve(int fd, char *const argv[], char *const envp[]) {
    prepare(DEPARTURE_EXEC);
    return fail(next.fexecve ? next.fexecve(fd, argv, envp)
                             : SYSTEM(execveat, fd, "", argv, envp, 0x1000 /* AT_EMPTY_PATH */),
                !next.fexecve);
}

static int pass_list(exec_function *function, const char *file, const char *first, va_list rest,
                     bool has_environment) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    while (va_arg(counted, char *))
        count++;
    va_end(counted);
    char *argv[count + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    return function(file, argv, has_environment ? va_arg(rest, char *const *) : environ);
}

#define WITH_LIST(name, function, has_environment)                          \
    INTERPOSED int name(const char *path, const char *arg, ...) {           \
        va_list rest;                                                       \
        va_start(rest, arg);                                                \
        int result = pass_list(function, path, arg, rest, has_environment); \
        va_end(rest);                                                       \
        return result;                                                      \
    }

WITH_LIST(execl, replace, false)
WITH_LIST(execle, replace, true)
WITH_LIST(execlp, search_and_replace, false) // NOLINT(readability-inconsistent-declaration-*)

[[noreturn]] static void quit(int status) {
    prepare(DEPARTURE_EXIT);
    if (next.exit)
        next.exit(status);
    for (;;)
        SYSTEM(exit_group, status);
}

INTERPOSED void _exit(int status) {
    quit(status);
}

INTERPOSED void _Exit(int status) {
    quit(status);
}
