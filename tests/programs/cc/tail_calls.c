/* Tail calls that must stop, so that time stays in the caller, and chains that must not. */
#include "program.h"

#include <math.h>

enum {
    STEPS = 3000000 /* as plain calls, too many for the stack */
};

CALLED void nap(void) {
    usleep(20000);
}

UNTRACED CALLED static void quiet_sleep(void) {
    usleep(20000);
}

CALLED void quiet_nap(void) {
    quiet_sleep();
}

CALLED double power(double base, double exponent) {
    return pow(base, exponent);
}

/* Where the result is known to be a constant, clang makes no tail call. */
volatile long result;

CALLED long ping(long steps);

UNTRACED CALLED long quiet_pong(long steps) {
    return steps ? ping(steps - 1) : result;
}

CALLED long ping(long steps) {
    return steps ? quiet_pong(steps - 1) : result;
}

CALLED long dispatch(long steps);
long (*volatile next_step)(long) = dispatch;

UNTRACED CALLED long quiet_dispatch(long steps) {
    return next_step(steps);
}

CALLED long dispatch(long steps) {
    return steps ? quiet_dispatch(steps - 1) : result;
}

LEAF(last)

CALLED void first(void) {
    last();
}

int main(int count, char **words) {
    REQUIRE(words[0] && power(count, count) == 1);
    nap();
    quiet_nap();
    first();
    REQUIRE(ping(STEPS) + dispatch(STEPS) == 0);
}
