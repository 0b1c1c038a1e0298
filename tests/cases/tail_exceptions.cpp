// Exceptions leave chains of tail calls, and one call site then begins the next chain.
// status: 0
// tree: main(attempt*40000(first*20000(second*20000(thrower*20000)) second*20000(thrower*20000)
// tree: recover*40000(recovered*40000)) after)
#include "../programs/program.h"

static volatile int always = 1;

LEAF(recovered)
LEAF(after)

CALLED void thrower() {
    if (always)
        throw 1;
}

CALLED void second() {
    thrower();
}

CALLED void first() {
    second();
}

CALLED void recover() {
    recovered();
}

CALLED void attempt(void (*function)()) {
    try {
        function();
    } catch (int) {
    }
    recover();
}

int main() {
    REPEAT(40000)
        attempt(repeats_left % 2 ? first : second);
    after();
}
