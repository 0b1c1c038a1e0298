/*
 * Threads run hot code while the pause comes and goes, for longer and shorter than it takes to turn
 * hooks off. Each makes one call of `counted` after each resume. With the argument `together`,
 * every thread resumes for itself.
 */
#include "probe.h"

#include <profrt.h>

enum {
    THREADS = 3,
    ROUNDS = 40
};

#define NO_TAIL_CALL __asm__ volatile("")

static _Atomic int wanted, served;
static int resume_together;

LEAF(leaf)
LEAF(counted)

CALLED void inner(void) {
    leaf();
    NO_TAIL_CALL;
}

CALLED void outer(int *round) {
    inner();
    if (*round < wanted) {
        if (resume_together)
            prof_resume();
        counted();
        ++*round;
        served++;
    }
}

CALLED void *worker(void *unused) {
    for (int round = 0; round < ROUNDS;)
        outer(&round);
    return unused;
}

int main(int count, char **words) {
    resume_together = is(words[count - 1], "together");
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(worker, NULL);
    for (int round = 1; round <= ROUNDS; round++) {
        prof_pause();
        if (round % 4 == 0)
            await_hooks_off();
        else
            sleep_ms(8 + round % 7);
        if (resume_together)
            wanted = round;
        prof_resume();
        counted();
        wanted = round;
        while (served < round * THREADS)
            sleep_ms(1);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
