#include "choice.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <stddef.h>

static const char *const globs[] = {
    "_ZS[tsaiod]*", "_ZNS[tsaiod]*",  "_ZNKS[tsaiod]*", "_Zn[wa]m*", "_Zd[la]Pv*", "__cxa_*",
    "_Unwind_*",    "__dynamic_cast", "_gfortran_*",    "_Fortran*", "GOMP_*",     "__kmpc_*",
    "omp_*",        "MPI_*",          "PMPI_*",         "mpi_*_",    "pmpi_*_",    "prof_*",
};

/* The compiler runs on the C library that it compiles for, so the loader knows every name. */
static bool is_in_c_library(const char *linker) {
    static void *library;
    if (!library)
        library = dlopen(LIBM_SO, RTLD_LAZY); /* and libc, which it needs */
    return library && dlsym(library, linker);
}

bool choice_is_library(const char *linker) {
    for (size_t i = 0; i < sizeof globs / sizeof *globs; i++) {
        if (fnmatch(globs[i], linker, 0) == 0)
            return true;
    }
    return is_in_c_library(linker);
}
