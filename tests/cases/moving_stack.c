// The stack pointer moves between a function's hooks: by alloca, by variable-length arrays that
// come and go around inlined calls, by arguments on the stack, and by a realigned frame.
// except: wrapper-*
// status: 0
// tree: main(with_alloca*20000(leaf*40000) aligned*20000(leaf*20000)
// tree: with_arrays*20000(inlined*40000(leaf*40000) by_value*20000(leaf*20000) leaf*20000))
#include "../programs/program.h"

#include <alloca.h>

#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

struct large {
    char bytes[600];
};

LEAF(leaf)

static inline __attribute__((always_inline)) void inlined(size_t size) {
    char array[size];
    KEEP(array);
    leaf();
}

CALLED void by_value(struct large value) {
    KEEP(&value);
    leaf();
}

CALLED void with_alloca(size_t size) {
    leaf();
    KEEP(alloca(size));
    leaf();
}

CALLED void with_arrays(size_t size) {
    {
        char array[size];
        KEEP(array);
        inlined(size);
    }
    inlined(size / 2 + 1);
    by_value((struct large){{1}});
    leaf();
}

CALLED void aligned(void) {
    _Alignas(4096) char page[64];
    KEEP(page);
    leaf();
}

int main(void) {
    for (size_t i = 0; i < 20000; i++) {
        with_alloca(1 + i * 7919 % 300000);
        with_arrays(1 + i * 104729 % 300000);
        aligned();
    }
}
