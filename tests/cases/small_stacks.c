// Threads with the smallest stack allowed make their calls with some 4 KiB of it left. The last
// one ends the process from there.
// build: -pthread -Wl,-z,now
// status: 0
// tree: main worker*4(near_the_end*4(leaf*400000))
#define _GNU_SOURCE 1
#include "../programs/program.h"

#include <alloca.h>
#include <limits.h>

LEAF(leaf)

CALLED void near_the_end(void *is_last) {
    REPEAT(100000)
        leaf();
    if (is_last)
        exit(0);
}

CALLED void *worker(void *is_last) {
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    char *filler = alloca((size_t)((char *)&size - (char *)bottom) - 4096);
    near_the_end(is_last);
    __asm__ volatile("" : : "r"(filler));
    return NULL;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    for (int i = 1; i <= 4; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, &attributes, worker, i == 4 ? &thread : NULL) == 0);
        pthread_join(thread, NULL);
    }
    return 1;
}
