// The program replaces malloc with its own, which calls a helper while holding
// a lock and exits with 9 if it is entered again. It allocates 50000 times.
// build: -fno-builtin
// except: static
// status: 0
// calls: user=50000 malloc=50000 carve=50000 free=50000
// path: main;user;malloc;carve
// path: main;user;free
#include <string.h>
#include <unistd.h>
#define FN __attribute__((noinline))
static _Alignas(16) char arena[64 << 20];
static size_t used;
static volatile int locked, sink;

FN void *carve(size_t n) {
    if (n > sizeof arena / 2 || used + n + 32 > sizeof arena)
        return 0;
    char *block = arena + used + 16;
    used += (n + 31) & ~(size_t)15;
    ((size_t *)block)[-1] = n;
    return block;
}
FN void *malloc(size_t n) {
    if (locked++)
        _exit(9);
    void *block = carve(n);
    locked--;
    return block;
}
FN void free(void *block) {
    sink += block != 0;
} // never reused, so always zeroed
FN void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}
FN void *realloc(void *old, size_t n) {
    size_t had = old ? ((size_t *)old)[-1] : 0;
    void *block = malloc(n);
    return block && had ? memcpy(block, old, had < n ? had : n) : block;
}
FN void user(void) {
    free(malloc(24));
    sink++;
}

int main(void) {
    for (int i = 0; i < 50000; i++)
        user();
    return sink < 100000;
}
