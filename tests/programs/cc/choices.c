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

#define TEN(statement)                                                                        \
    statement statement statement statement statement statement statement statement statement \
        statement

CALLED void large(void) {
    TEN(TEN(sink++;))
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
