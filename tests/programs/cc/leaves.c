/* GCC gives the leaf its red zone, and its caller keeps values in registers that it leaves alone.
 */
__attribute__((noinline)) static long leaf(long value) {
    volatile long copies[4] = {value, value + 1, value + 2, value + 3};
    return copies[value & 3];
}

long caller(long one, long two, long three) {
    return leaf(one) * two + leaf(two) * three + leaf(three);
}
