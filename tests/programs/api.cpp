// The whole API from C++.
#include "program.h"

#include <profrt.h>

LEAF(kept)
LEAF(hidden)
LEAF(dropped)

int main() {
    prof_thread_name("the thread");
    REQUIRE(prof_filter("frobnicate x") != 0);
    REQUIRE(prof_filter("exclude dropped*") == 0);
    prof_region_begin("phase");
    kept();
    dropped();
    prof_region_end();
    prof_pause();
    hidden();
    prof_resume();
    prof_thread_pause();
    hidden();
    prof_thread_resume();
    prof_mark("the mark");
    prof_counter("the counter", 1234.5);
    prof_flush();
    kept();
    prof_detach();
    hidden();
}
