/* Passes its argument through traced functions, and leaves it all over their frames. */
#include "program.h"

CALLED long handle(const char *secret, long word) {
    volatile long copies[64];
    for (int i = 0; i < 64; i++)
        copies[i] = word;
    return copies[*secret % 64];
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    long word = 0;
    memcpy(&word, argv[1], sizeof word);
    REPEAT(200000)
        handle(argv[1], word);
    if (is(argv[2], "kill"))
        raise(SIGKILL);
}
