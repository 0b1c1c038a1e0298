// A plug-in's constructor and destructor make calls while the loader holds its lock, and the
// constructor waits for a thread that makes calls too.
// libs: libplugin.so=-DPLUGIN
// build: -pthread
// except: static
// status: 0
// tree: main(loaded*2 plugin_entry*2 unloaded*2(leaf*2)) helper*2(leaf*200000)
#include "../programs/plugin.h"

#ifdef PLUGIN
LEAF(leaf)
LEAF(plugin_entry)

CALLED void *helper(void *unused) {
    REPEAT(100000)
        leaf();
    return unused;
}

__attribute__((constructor)) void loaded(void) {
    run_thread(helper, NULL);
}

__attribute__((destructor)) void unloaded(void) {
    leaf();
}
#else
int main(void) {
    REPEAT(2)
        dlclose(call_plugin("./libplugin.so", "plugin_entry"));
}
#endif
