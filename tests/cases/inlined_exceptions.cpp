// Exceptions pass through inlined functions, which share a frame with their caller, and for which
// clang reports no exit. The handler then calls an inlined function and a real one.
// except: wrapper-*
// status: 0
// tree: main(attempt*20000(outer_inline*20000(inner_inline*20000(thrower*20000))
// tree: handler_inline*20000(noticed*20000) recovered*20000) after)
#include "../programs/program.h"

#define INLINED static inline __attribute__((always_inline))

static volatile int always = 1;

LEAF(noticed)
LEAF(recovered)
LEAF(after)

CALLED void thrower() {
    if (always)
        throw 1;
}

INLINED void inner_inline() {
    thrower();
}

INLINED void outer_inline() {
    inner_inline();
}

INLINED void handler_inline() {
    noticed();
}

CALLED void attempt() {
    try {
        outer_inline();
    } catch (int) {
        handler_inline();
    }
    recovered();
}

int main() {
    REPEAT(20000)
        attempt();
    after();
}
