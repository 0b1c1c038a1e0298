/* A loop that is vectorised only if its helper is inlined without hooks, and an OpenMP body. */
#include "program.h"

enum {
    SIZE = 1024
};

float left[SIZE], right[SIZE];

static float product(int index) {
    return left[index] * right[index];
}

CALLED void multiply(void) {
    for (int i = 0; i < SIZE; i++)
        left[i] = product(i);
}

LEAF(work)

int main(void) {
    multiply();
#pragma omp parallel num_threads(2)
    {
        work();
        __asm__ volatile("");
    }
}
