// As plugin_with_runtime.c, but the library is linked with the shared runtime.
// libs: libplugin.so=-DPLUGIN
// host: plain
// build: -pthread
// except: static
// status: 0
// tree: plugin_entry*3(plugin_leaf*300000)
#include "plugin_with_runtime.c" // NOLINT(bugprone-suspicious-include)
