// Pauses and resumes 10 frames deep, with a call in each window.
// Usage: pause_cycle ROUNDS
#include <profrt.h>
#include <stdlib.h>

static volatile long sink;

__attribute__((noinline)) void step(void) {
    sink++;
}

__attribute__((noinline)) void descend(int depth, long rounds) {
    if (depth < 10) {
        descend(depth + 1, rounds);
        return;
    }
    for (; rounds > 0; rounds--) {
        prof_pause();
        step();
        prof_resume();
        step();
    }
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    descend(2, strtol(argv[1], NULL, 10));
}
