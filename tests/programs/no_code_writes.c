/* Runs a command that may not write its code. */
#include "no_code_writes.h"

int main(int count, char **words) {
    REQUIRE(count > 1);
    forbid_code_writes();
    execv(words[1], words + 1);
    return 1;
}
