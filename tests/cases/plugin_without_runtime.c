// Plug-ins are instrumented but linked without -lprofrt, so they use the program's hooks. They
// take turns at one address, and their functions are hot.
// libs: libred.so=-DRED libtan.so=-DTAN
// libs-link:
// except: static
// status: 0
// tree: main(red_entry*3(red_leaf*300000) tan_entry*3(tan_leaf*300000))
#include "../programs/plugin.h"

#if defined RED
LEAF(red_leaf)
CALLED void red_entry(void) {
    REPEAT(100000)
        red_leaf();
}
#elif defined TAN
LEAF(tan_leaf)
CALLED void tan_entry(void) {
    REPEAT(100000)
        tan_leaf();
}
#else
int main(void) {
    REPEAT(3) {
        dlclose(call_plugin("./libred.so", "red_entry"));
        dlclose(call_plugin("./libtan.so", "tan_entry"));
    }
}
#endif
