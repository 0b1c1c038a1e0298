/*
 * Threads make tail calls while long pauses come and go, or a filter for their caller. It prints
 * the number of rounds that they made.
 */
#include "probe.h"

#include <profrt.h>

static _Atomic int is_over;
static _Atomic long rounds;

LEAF(leaf)

CALLED void inner(void) {
    leaf();
    rounds++;
}

CALLED void jumper(void) {
    inner();
}

CALLED void outer(void) {
    jumper();
    __asm__ volatile("");
}

CALLED void *worker(void *unused) {
    while (!is_over)
        outer();
    return unused;
}

int main(int count, char **words) {
    int pauses = is(words[count - 1], "pause");
    pthread_t threads[] = {start_thread(worker, NULL), start_thread(worker, NULL)};
    REPEAT(20) {
        if (pauses)
            prof_pause();
        else
            prof_filter("exclude outer,probe");
        await_hooks_off();
        if (pauses)
            prof_resume();
        else
            prof_filter("");
        sleep_ms(1);
    }
    is_over = 1;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    printf("%ld\n", (long)rounds);
}
