/* One library pauses and another resumes. The program links both, or with LOADED loads them. */
#include "plugin.h"

#include <profrt.h>

#if defined FIRST
LEAF(first_before)
LEAF(first_hidden)

CALLED void first_entry(void) {
    first_before();
    prof_pause();
    first_hidden();
}
#elif defined SECOND
LEAF(second_hidden)
LEAF(second_after)

CALLED void second_entry(void) {
    second_hidden();
    prof_resume();
    second_after();
}
#elif defined LOADED
int main(void) {
    call_plugin("./libfirst.so", "first_entry");
    call_plugin("./libsecond.so", "second_entry");
}
#else
void first_entry(void);
void second_entry(void);

int main(void) {
    first_entry();
    second_entry();
}
#endif
