// dlopen finds a library by the program's own run path, and by a name with $ORIGIN in it. Both
// depend on who calls dlopen.
// libs: libplugin.so=-DPLUGIN
// build: -Wl,--enable-new-dtags,-rpath,'$ORIGIN'
// except: static
// status: 0
// tree: main(plugin_entry*2)
#include "../programs/plugin.h"

#ifdef PLUGIN
LEAF(plugin_entry)
#else
int main(void) {
    REQUIRE(chdir("/") == 0);
    dlclose(call_plugin("libplugin.so", "plugin_entry"));
    dlclose(call_plugin("$ORIGIN/libplugin.so", "plugin_entry"));
}
#endif
