/* Scenes in which calls begin while their hooks are off. The argument names one. */
#define _GNU_SOURCE 1
#include "no_code_writes.h"
#include "plugin.h"
#include "probe.h"

#include <alloca.h>
#include <profrt.h>

#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static volatile int always = 1;

LEAF(leaf)

/* Runs the scene in a long pause: once so that its hooks become known, and then with them off. */
UNTRACED static void play_off(void (*scene)(int resumes)) {
    prof_pause();
    await_hooks_off();
    scene(0);
    sleep_ms(5);
    scene(1);
    REQUIRE(hooks_off() == 0);
}

CALLED void inner(int resumes) {
    if (resumes)
        prof_resume();
    leaf();
    KEEP(0);
}

CALLED __attribute__((cold)) void rare(int resumes) {
    inner(resumes);
    KEEP(0);
}

CALLED void cold(int resumes) {
    if (always) {
        rare(resumes);
        REPEAT(always)
            rare(resumes);
    }
    leaf();
    KEEP(0);
}

CALLED void moving(int resumes) {
    _Alignas(256) char aligned[64];
    KEEP(aligned);
    KEEP(alloca(1000 * (size_t)always));
    inner(resumes);
    leaf();
}

#ifndef __clang__
CALLED void contained(int resumes) {
    __attribute__((noipa)) void guest(void) {
        inner(resumes);
        leaf();
        KEEP(0);
    }
    guest();
    leaf();
}
#endif

CALLED void jumper(int resumes) {
    inner(resumes);
}

CALLED void tail(int resumes) {
    jumper(resumes);
    leaf();
    KEEP(0);
}

CALLED void pausing(void) {
    prof_pause();
    await_hooks_off();
    prof_resume();
    leaf();
    KEEP(0);
}

CALLED void middle(void) {
    pausing();
}

CALLED void chain(void) {
    middle();
}

static void on_signal(int number) {
    inner(number == SIGUSR2);
    KEEP(0);
}

CALLED void handler(int resumes) {
    struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    raise(resumes ? SIGUSR2 : SIGUSR1);
    leaf();
    KEEP(0);
}

/* The library is unloaded with its hooks off, and another takes its addresses. */
UNTRACED static void unload(void) {
    REPEAT(3) {
        prof_pause();
        await_hooks_off();
        void *library = call_plugin("./libred.so", "red_entry");
        sleep_ms(5);
        dlclose(library);
        library = call_plugin("./libtan.so", "tan_entry");
        sleep_ms(5);
        prof_resume();
        dlclose(call_plugin("./libtan.so", "tan_entry"));
        dlclose(library);
        dlclose(call_plugin("./libred.so", "red_entry"));
    }
}

UNTRACED static void confine_child(void) {
    prof_pause();
    await_hooks_off();
    pid_t child = fork();
    if (child == 0) {
        forbid_code_writes();
        prof_resume();
        exit(0);
    }
    REQUIRE(status_of(child) == 0);
}

int main(int count, char **words) {
    const char *scene = words[count - 1];
    if (is(scene, "cold"))
        play_off(cold);
    if (is(scene, "moving"))
        play_off(moving);
#ifndef __clang__
    if (is(scene, "contained"))
        play_off(contained);
#endif
    if (is(scene, "tail"))
        play_off(tail);
    if (is(scene, "handler"))
        play_off(handler);
    if (is(scene, "chain"))
        chain();
    if (is(scene, "confined"))
        confine_child();
    if (is(scene, "unload"))
        unload();
}
