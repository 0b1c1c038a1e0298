#pragma GCC visibility push(default)
#include "profrt.h"
#pragma GCC visibility pop

#include "runtime.h"

#define STACK ((uintptr_t)__builtin_frame_address(0))

void prof_pause(void) {
    instance()->set_paused(true, STACK);
}

void prof_resume(void) {
    instance()->set_paused(false, STACK);
}

void prof_thread_pause(void) {
    instance()->set_thread_paused(true, STACK);
}

void prof_thread_resume(void) {
    instance()->set_thread_paused(false, STACK);
}

void prof_detach(void) {
    instance()->detach();
}

int prof_filter(const char *rules) {
    return instance()->filter(rules);
}

void prof_region_begin(const char *name) {
    instance()->region_begin(name, STACK);
}

void prof_region_end(void) {
    instance()->region_end(STACK);
}

void prof_mark(const char *name) {
    instance()->mark(name, STACK);
}

void prof_counter(const char *name, double value) {
    union {
        double value;
        uint64_t bits;
    } number = {value};
    instance()->counter(name, number.bits, STACK);
}

void prof_thread_name(const char *name) {
    instance()->thread_name(name);
}

void prof_flush(void) {
    instance()->flush(STACK);
}
