#include <profrt.h>

void library_work(void);

__attribute__((noinline)) static void helper(void) {
    __asm__ volatile("");
}

void library_work(void) {
    helper();
    prof_flush();
}
