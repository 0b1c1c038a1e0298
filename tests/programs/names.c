/* C names. Built with SECOND, it is a second source file with a static function of the same name.
 */
#include "program.h"

CALLED static void twin(void) {
    __asm__ volatile("");
}

#ifdef SECOND
CALLED void second_file(void) {
    REPEAT(5)
        twin();
}
#else
void second_file(void);

static volatile int sink;

LEAF(done_)

/* At -O2 GCC clones this for its constant argument. */
CALLED static void cloned(int constant, const volatile int *unused) {
    (void)unused;
    REPEAT(constant)
        sink++;
}

static inline void inlined(void) {
    sink++;
}

int main(void) {
    REPEAT(3)
        twin();
    second_file();
    done_();
    REPEAT(2)
        cloned(7, &sink);
    inlined();
}
#endif
