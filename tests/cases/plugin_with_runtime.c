// The program knows nothing of profrt. It loads a library that has 1 MiB of thread-local data and
// brings the runtime, unloads it while a thread that used it still lives, and loads it again.
// libs: libplugin.so=-DPLUGIN
// libs-link: {prefix}/lib/libprofrt.a
// host: plain
// build: -pthread
// except: static
// status: 0
// tree: plugin_entry*3(plugin_leaf*300000)
#include "../programs/plugin.h"

#ifdef PLUGIN
static __thread volatile char big[1 << 20];

CALLED void plugin_leaf(void) {
    big[sizeof big - 1]++;
}

CALLED void plugin_entry(void) {
    REPEAT(100000)
        plugin_leaf();
}
#else
static void *use(void *unused) {
    dlclose(call_plugin("./libplugin.so", "plugin_entry"));
    sleep_ms(10);
    return unused;
}

int main(void) {
    run_thread(use, NULL);
    use(NULL);
    run_thread(use, NULL);
}
#endif
