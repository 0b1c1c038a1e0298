/* Tail calls. The arguments are a scene and how often to play it. -DFAR gives a second file. */
#include "program.h"

#include <profrt.h>

void far_caller(void (*back)(void));
void far_leaf(void);

#ifdef FAR
LEAF(far_leaf)

CALLED void far_caller(void (*back)(void)) {
    back();
}
#else
static void (*volatile target)(void);

LEAF(h)

CALLED void g(void) {
    h();
}

CALLED void f(void) {
    g();
}

CALLED void indirect(void) {
    target();
}

CALLED void to_far(void) {
    far_caller(far_leaf);
}

CALLED void to_far_and_back(void) {
    far_caller(g);
}

UNTRACED LEAF(untraced)

CALLED void to_library(void) {
    sched_yield();
}

CALLED void nap(void) {
    sleep_ms(30);
    h();
}

CALLED void to_nap(void) {
    nap();
}

CALLED void opens(void) {
    prof_region_begin("phase");
}

CALLED void closes(void) {
    prof_region_end();
}

CALLED void in_region(void) {
    prof_region_begin("phase");
    g();
}

CALLED void brackets(void) {
    prof_region_begin("phase");
    h();
    prof_region_end();
}

/* All from one call site, as the two calls of a chain seem to be. */
UNTRACED static void call_each(void (*const volatile *functions)(void)) {
    for (; *functions; functions++)
        (*functions)();
}

#define EACH(...) call_each((void (*const[])(void)){__VA_ARGS__, NULL})

/* The compiler must not know the result, or it needs no tail call to return it. */
static volatile long result;
long pong(long steps);

CALLED long ping(long steps) {
    return steps ? pong(steps - 1) : result;
}

CALLED long pong(long steps) {
    h();
    return steps ? ping(steps - 1) : result;
}

// clang-format off
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FIFTY(X, a, b, c, d, e) TEN(X, a) TEN(X, b) TEN(X, c) TEN(X, d) TEN(X, e)
#define HANDLERS(X) FIFTY(X, 10, 11, 12, 13, 14) FIFTY(X, 15, 16, 17, 18, 19) \
                    FIFTY(X, 20, 21, 22, 23, 24) FIFTY(X, 25, 26, 27, 28, 29)
#define HANDLER(n) CALLED long op_##n(long steps, unsigned long state) { \
    state = state * 6364136223846793005U + (n); \
    return steps ? handlers[(state >> 33) % 200](steps - 1, state) : result; }
#define ADDRESS(n) op_##n,
// clang-format on

extern long (*const handlers[])(long, unsigned long);
HANDLERS(HANDLER)
long (*const handlers[])(long, unsigned long) = {HANDLERS(ADDRESS)};

UNTRACED static void play(const char *scene) {
    target = is(scene, "untraced") ? untraced : f;
    if (is(scene, "direct"))
        EACH(f);
    if (is(scene, "pointer"))
        EACH(indirect);
    if (is(scene, "far"))
        EACH(to_far, to_far_and_back);
    if (is(scene, "one_site"))
        EACH(f, g, h, h, g, f);
    if (is(scene, "untraced"))
        EACH(indirect, h, to_library, g);
    if (is(scene, "late"))
        EACH(nap, nap, to_nap);
    if (is(scene, "regions"))
        EACH(opens, f, closes, brackets, h);
    if (is(scene, "open_region"))
        EACH(in_region, h, closes);
}

int main(int count, char **words) {
    REQUIRE(count == 3);
    long times = number(words[2]);
    if (is(words[1], "mutual"))
        REQUIRE(ping(times - 1) == 0);
    else if (is(words[1], "dispatch"))
        REQUIRE(op_100(times - 1, 1) == 0);
    else
        REPEAT(times)
            play(words[1]);
}
#endif
