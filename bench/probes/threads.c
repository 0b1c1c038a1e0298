// Each of THREADS threads makes ROUNDS calls, and they share no data.
// Usage: threads ROUNDS
#include <pthread.h>
#include <stdlib.h>

#ifndef THREADS
#define THREADS 2
#endif

static long rounds;

__attribute__((noinline)) void leaf(void) {
    __asm__ volatile("");
}

static void *work(void *unused) {
    for (long i = rounds; i > 0; i--)
        leaf();
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    rounds = strtol(argv[1], NULL, 10);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, NULL))
            return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
