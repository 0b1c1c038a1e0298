// errno, the floating-point flags, and double, long double and struct arguments
// and results pass through many calls unchanged. Each kind has its own exit bit.
// build: -lm
// status: 0
// calls: swap_errno=50000 sum8=50000 twice=50000 flip=50000 shift=50000
// path: main;shift
#include <errno.h>
#include <fenv.h>
#define FN __attribute__((noinline))
struct pair {
    double x, y;
};
struct big {
    long v[5];
};
static volatile int sink, one = 1;

FN int swap_errno(int next) {
    int old = errno;
    errno = next;
    sink++;
    return old;
}
FN double sum8(double a, double b, double c, double d, double e, double f, double g, double h) {
    sink++;
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}
FN long double twice(long double x) {
    sink++;
    return x + x;
}
FN struct pair flip(struct pair p) {
    sink++;
    return (struct pair){p.y, p.x};
}
FN struct big shift(struct big b) {
    sink++;
    b.v[4] = b.v[0];
    return b;
}

int main(void) {
    int wrong = errno ? 1 : 0; // errno is zero at program start
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 1; i <= 50000; i++) { // all the arithmetic is exact
        double d = i * one;
        errno = i;
        if (swap_errno(i + 1) != i || errno != i + 1)
            wrong |= 2;
        if (sum8(d, d + 1, d + 2, d + 3, d + 4, d + 5, d + 6, d + 7) != 36 * d + 168)
            wrong |= 4;
        if (twice(d + 0x1p-40L) != 2 * d + 0x1p-39L)
            wrong |= 8;
        struct pair p = flip((struct pair){d, -d});
        if (p.x != -d || p.y != d)
            wrong |= 16;
        if (shift((struct big){{i}}).v[4] != i)
            wrong |= 32;
    }
    return wrong | (fetestexcept(FE_ALL_EXCEPT) ? 64 : 0);
}
