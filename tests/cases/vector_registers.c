// Vector arguments and results of the processor's full width, and the rounding mode, pass through
// many calls unchanged.
// build: -march=native -frounding-math -Wno-psabi -lm
// status: 0
// tree: main(blend*150000(negate*150000))
#include "../programs/program.h"

#include <fenv.h>

enum {
    LANES = 8
};

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

static volatile double one = 1;

CALLED vector negate(vector a) {
    return -a;
}

CALLED vector blend(vector a, vector b, vector c, vector d, vector e, vector f, vector g,
                    vector h) {
    return negate(a) + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

int main(void) {
    fesetround(FE_UPWARD);
    for (int i = 0; i < 150000; i++) {
        vector v = (vector){1, 2, 3, 4, 5, 6, 7, 8} * (i * one);
        vector sum = blend(v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6, v + 7);
        for (int lane = 0; lane < LANES; lane++)
            REQUIRE(sum[lane] == 34 * v[lane] + 168);
    }
    REQUIRE(fegetround() == FE_UPWARD && one + 0x1p-60 > 1);
}
