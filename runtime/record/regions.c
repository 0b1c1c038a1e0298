#include "regions.h"

#include "message.h"
#include "workbench.h"

enum {
    MOST_NESTED = 256
};

static bool is_full(const struct node *frame) {
    uint32_t count = 0;
    for (; frame->parent && is_region(frame); frame = frame->parent)
        count++;
    return count > MOST_NESTED;
}

static void warn(void *unused) {
    (void)unused;
    message("over %d regions are open in one function, and deeper ones are shown side by side; is "
            "a prof_region_end() missing?",
            MOST_NESTED);
}

void regions_make_room(struct thread *thread, struct moment *now) {
    static bool has_warned;
    if (!is_full(thread->live.cursor))
        return;
    frames_close_to(thread, thread->live.cursor->parent, now);
    thread->displaced_regions++;
    if (!__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        workbench_run(warn, NULL);
}

void regions_end(struct thread *thread, struct moment *now) {
    struct node *frame = thread->live.cursor;
    while (frame->parent && !is_region(frame))
        frame = frame->parent;
    if (thread->displaced_regions && !is_full(frame))
        thread->displaced_regions--;
    else if (frame->parent)
        frames_remove(thread, frame, now);
}
