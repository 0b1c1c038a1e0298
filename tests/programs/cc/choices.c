/* Functions of several sizes and origins, for filters at compile time. */
#include "program.h"
#include "third_party/vendor.h"

static volatile long sink;

static void inlined(void) {
    sink++;
}

CALLED void tiny(void) {
    sink++;
}

CALLED void looping(void) {
    while (sink < 10)
        sink++;
}

#define TWELVE_LOADS \
    (sink + sink + sink + sink + sink + sink + sink + sink + sink + sink + sink + sink)

CALLED void large(void) {
    sink = TWELVE_LOADS;
    sink = TWELVE_LOADS;
    sink = TWELVE_LOADS;
    tiny();
    sink++;
}

int main(void) {
    inlined();
    looping();
    large();
    vendor();
    return 0;
}
