/* One call on each side of a pause, and one inside it. */
#include "program.h"

#include <profrt.h>

LEAF(before)
LEAF(hidden)
LEAF(after)

int main(void) {
    before();
    prof_pause();
    hidden();
    prof_resume();
    after();
}
