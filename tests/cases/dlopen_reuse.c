// Two libraries with the same layout are loaded and unloaded in turn, so one
// address means different functions at different times. Each is this file built
// with -shared -fPIC and the flag shown, and lies in the working directory.
// libs: libred.so=-DRED libtan.so=-DTAN
// build: -ldl
// except: static
// status: 0
// calls: use=3 red_entry=2 red_leaf=40 tan_entry=1 tan_leaf=20
// path: main;use;red_entry;red_leaf
// path: main;use;tan_entry;tan_leaf
#define FN __attribute__((noinline))
static volatile int sink;

#if defined RED
FN void red_leaf(void) {
    sink++;
}
FN int red_entry(void) {
    for (int i = 0; i < 20; i++)
        red_leaf();
    return sink;
}
#elif defined TAN
FN void tan_leaf(void) {
    sink++;
}
FN int tan_entry(void) {
    for (int i = 0; i < 20; i++)
        tan_leaf();
    return sink;
}
#else
#include <dlfcn.h>
#include <stdio.h>

FN void *use(const char *file, const char *name) {
    void *lib = dlopen(file, RTLD_NOW);
    void *entry = lib ? dlsym(lib, name) : 0;
    if (!entry)
        return 0;
    sink += ((int (*)(void))entry)();
    dlclose(lib);
    return entry;
}

int main(void) {
    void *first = use("./libred.so", "red_entry");
    void *second = use("./libtan.so", "tan_entry");
    use("./libred.so", "red_entry");
    fputs(first == second ? "same address\n" : "different addresses\n", stderr);
    return sink != 60;
}
#endif
