// The C++ part of a program whose parts have hooks of three kinds. -DLIBRARY gives a library.
#include "plugin.h"

extern "C" {
#if defined LIBRARY
LEAF(library_leaf)

CALLED void library_entry(void (*back)()) {
    library_leaf();
    back();
}

CALLED void plugin_entry() {
    library_leaf();
}
#else
__attribute__((weak)) void library_entry(void (*back)());
__attribute__((weak)) void in_fortran();
__attribute__((weak)) void prof_pause();
__attribute__((weak)) void prof_resume();

LEAF(leaf)

CALLED void in_cpp() {
    if (prof_resume)
        prof_resume();
    leaf();
}
#endif
}

#ifndef LIBRARY
CALLED void step() {
    if (library_entry)
        library_entry(leaf);
    if (in_fortran)
        in_fortran();
    leaf();
}

int main(int count, char **words) {
    REPEAT(50000)
        step();
    if (is(words[count - 1], "pauses")) {
        prof_pause();
        sleep_ms(30);
        step();
    } else if (count > 1) {
        REPEAT(2)
            dlclose(call_plugin(words[1], "plugin_entry"));
    }
}
#endif
