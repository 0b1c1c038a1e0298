#include "arguments.h"

#include "fail.h"

#include <fnmatch.h>
#include <libiberty/libiberty.h>

#define GLOBS(...) ((const char *const[]){__VA_ARGS__, nullptr})

static const char *const *const launchers =
    GLOBS("ccache", "sccache", "distcc", "icecc", "buildcache");

/* Options whose value is the next word, which is then no input. */
static const char *const *const with_value =
    GLOBS("-[ABDFIJLTUelouxz]", "-M[FJQT]", "-X?*", "-include", "-include-pch", "-imacros",
          "-idirafter", "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after",
          "-imultilib", "-iwithprefix", "-iwithprefixbefore", "-ivfsoverlay", "-cxx-isystem",
          "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-specs", "-wrapper", "-mllvm",
          "-mmlir", "-target", "-arch", "-rpath", "-resource-dir", "-module", "-module-dir",
          "-fintrinsic-modules-path", "-serialize-diagnostics", "--serialize-diagnostics",
          "--param", "--sysroot", "--output", "--language", "--include", "--config");

static const char *const *const without_link =
    GLOBS("-[cEMSr]", "-MM", "-fsyntax-only", "--compile", "--preprocess", "--assemble",
          "--precompile", "--analyze", "-emit-ast", "-Wl,-r", "-Wl,-r,*", "-Wl,--relocatable");

/* These would count each call twice, write gmon.out or link LLVM's XRay runtime. */
static const char *const *const other_hooks =
    GLOBS("-p", "-pg", "-finstrument-functions", "-finstrument-functions-after-inlining",
          "-finstrument-functions-once", "-fxray-instrument", "-fxray-instruction-threshold=*");

/* Inline hooks would not suit such code, or would lack its hardening. */
static const char *const *const unusual_code =
    GLOBS("-mcmodel=large", "-fsplit-stack", "-mharden-sls=*", "-mfunction-return=thunk*",
          "-ffixed-r1[01]", "-ffixed-%r1[01]");

/* The first five are those of MPICH's and Intel's MPI wrappers. The last displaces clang's sleds.
 */
static const char *const *const selectors =
    GLOBS("-cc=*", "-cxx=*", "-fc=*", "-f77=*", "-f90=*", "-target", "--target=*", "-B*",
          "-fpatchable-function-entry=*");

/* With those of parallel HDF5, and Cray's, which link MPI unasked. */
static const char *const *const mpi_compilers = GLOBS("mpi*", "h5p[cf]c*", "ftn");
static const char *const *const cray_compilers = GLOBS("cc", "CC");
static const char *const *const mpi_libraries =
    GLOBS("-lmpi", "-lmpi_*", "-lmpich*", "-lmpifort", "*libmpi.so*", "*libmpi_*.so*",
          "*libmpich*.so*", "*libmpifort.so*");

static const char *const *const linker_inputs = GLOBS("-l*", "-Wl,*", "-Xlinker");
static const char *const *const not_sources =
    GLOBS("*.[oasS]", "*.sx", "*.lo", "*.os", "*.obj", "*.so", "*.so.[0-9]*");
static const char *const *const headers =
    GLOBS("*.[hH]", "*.hh", "*.hp", "*.hxx", "*.hpp", "*.HPP", "*.h++", "*.tcc");

static bool matches(const char *word, const char *const *globs) {
    while (*globs && fnmatch(*globs, word, 0) != 0)
        globs++;
    return *globs != nullptr;
}

/* The value of an option that is spelt "-oVALUE", "-o VALUE", "--long=VALUE" or "--long VALUE". */
static const char *value_of(char **word, const char *letter, const char *name) {
    if (g_str_equal(*word, letter) || g_str_equal(*word, name))
        return word[1];
    if (g_str_has_prefix(*word, letter))
        return *word + strlen(letter);
    bool is_long = g_str_has_prefix(*word, name) && (*word)[strlen(name)] == '=';
    return is_long ? *word + strlen(name) + 1 : nullptr;
}

static void note_file(struct arguments *arguments, const char *file, const char *language) {
    bool by_suffix = g_str_equal(language, "none");
    arguments->has_input = true;
    bool is_source =
        by_suffix ? !matches(file, not_sources) : !g_str_has_prefix(language, "assembler");
    bool is_preprocessed = by_suffix ? matches(file, GLOBS("*.i", "*.ii", "*.ll", "*.bc"))
                                     : matches(language, GLOBS("*cpp-output", "ir"));
    arguments->has_source |= is_source;
    arguments->preprocesses |= is_source && !is_preprocessed;
    /* A header is precompiled, and not linked, even without -c. */
    arguments->links |= by_suffix ? !matches(file, headers) : !g_str_has_suffix(language, "header");
}

/* False if it left something out of `rest`. */
static bool read_words(struct arguments *arguments, char **words) {
    const char *language = "none";
    const char *output = "a.out";
    const char *width = "-m64";
    bool may_link = true;
    bool is_usual = true;
    bool optimises_in_link = false;
    bool is_whole = true;
    for (char **word = words; *word; word++) {
        if (matches(*word, other_hooks)) {
            is_whole = false;
            continue;
        }
        if (matches(*word, GLOBS("-m16", "-m32", "-mx32", "-m64")))
            width = *word;
        is_usual &= !matches(*word, unusual_code);
        optimises_in_link |= matches(*word, GLOBS("-flto", "-flto=*"));
        if (**word != '-' || g_str_equal(*word, "-"))
            note_file(arguments, *word, language);
        if (matches(*word, linker_inputs))
            arguments->has_input = arguments->links = true;
        arguments->uses_mpi |= matches(*word, mpi_libraries);
        may_link &= !matches(*word, without_link);
        arguments->is_static |= matches(*word, GLOBS("-static", "--static", "-static-pie"));
        arguments->uses_openmp |= g_str_equal(*word, "-fopenmp");
        arguments->names_libgomp |= matches(*word, GLOBS("-lgomp", "*libgomp*.so*"));
        arguments->uses_gold |= matches(*word, GLOBS("-fuse-ld=*gold", "--ld-path=*gold"));
        arguments->stops_after_preprocessing |= g_str_equal(*word, "-E");
        language = value_of(word, "-x", "--language") ?: language;
        output = value_of(word, "-o", "--output") ?: output;

        bool is_selector = matches(*word, selectors);
        char **last = matches(*word, with_value) && word[1] ? word + 1 : word;
        for (char **taken = word; taken <= last; taken++) {
            g_ptr_array_add(arguments->rest, g_strdup(*taken));
            if (is_selector)
                g_ptr_array_add(arguments->selectors, g_strdup(*taken));
        }
        word = last;
    }
    if (arguments->has_input && !g_str_equal(width, "-m64"))
        fail("%s: profrt traces 64-bit programs only", width);
    arguments->links &= may_link;
    arguments->may_be_rewritten &= is_usual && (arguments->has_source || optimises_in_link);
    arguments->output = g_strdup(output);
    return is_whole;
}

static bool is_one_of(const char *program, const char *const *names) {
    g_autofree char *name = g_path_get_basename(program);
    return matches(name, names);
}

struct arguments arguments_read(char **command) {
    struct arguments arguments = {
        .driver = g_ptr_array_new_with_free_func(g_free),
        .rest = g_ptr_array_new_with_free_func(g_free),
        .selectors = g_ptr_array_new_with_free_func(g_free),
        .may_be_rewritten = true,
    };
    while (is_one_of(*command, launchers) && command[1] && command[1][0] != '-') {
        /* The others may compile on another host, and stop doing so when they see -B. */
        arguments.may_be_rewritten &= is_one_of(*command, GLOBS("ccache"));
        g_ptr_array_add(arguments.driver, g_strdup(*command++));
    }
    g_ptr_array_add(arguments.driver, g_strdup(*command));
    arguments.uses_mpi = is_one_of(*command, mpi_compilers) ||
                         (g_getenv("CRAY_MPICH_DIR") && is_one_of(*command, cray_compilers));

    int count = (int)g_strv_length(command);
    char **expanded = command;
    expandargv(&count, &expanded);
    bool is_whole = read_words(&arguments, expanded + 1);
    if (expanded == command)
        return arguments;
    freeargv(expanded);
    if (is_whole) {
        /* Response files stay as they are, since their words may be too many for one command. */
        g_ptr_array_set_size(arguments.rest, 0);
        while (*++command)
            g_ptr_array_add(arguments.rest, g_strdup(*command));
    }
    return arguments;
}

void arguments_clear(struct arguments *arguments) {
    g_ptr_array_unref(arguments->driver);
    g_ptr_array_unref(arguments->rest);
    g_ptr_array_unref(arguments->selectors);
    g_free(arguments->output);
}
