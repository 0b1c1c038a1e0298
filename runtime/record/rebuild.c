#include "rebuild.h"

#include "repair.h"
#include "unwind.h"
#include "workbench.h"

enum {
    FIRST_GUESS = 64
};

struct search {
    struct thread *thread;
    struct frame_list known;
    /* Found innermost first, and so filled in from the end. */
    struct frame *frames;
    size_t capacity, count;
};

static void add(struct search *search, struct frame frame) {
    if (++search->count + search->known.count <= search->capacity)
        search->frames[search->capacity - search->count] = frame;
}

static bool visit(void *search, uintptr_t ip, uintptr_t function, uintptr_t return_slot) {
    (void)ip;
    uintptr_t entry = call_find_entry(function);
    if (entry)
        add(search, (struct frame){entry, return_slot - sizeof entry * hook_extra_words(entry), 0});
    return true;
}

static void unwind(void *argument) {
    struct search *search = argument;
    /* At the end of the process, one thread acts for the others, whose stacks it cannot follow. */
    bool is_own = workbench_current()->thread == &search->thread->live;
    struct buffer *buffer = &search->thread->rebuilt;
    size_t wanted = search->known.count + FIRST_GUESS;
    do {
        search->frames = buffer_reserve(buffer, wanted * sizeof *search->frames);
        search->capacity = buffer->size / sizeof *search->frames;
        search->count = 0;
        if (search->frames && search->thread->leaving.key)
            add(search, search->thread->leaving);
        if (search->frames && is_own)
            unwind_own_stack(visit, search);
        wanted = search->known.count + search->count;
    } while (wanted > search->capacity && search->frames);
}

struct frame_list rebuild_frames(struct thread *thread, struct frame_list known) {
    struct search search = {.thread = thread, .known = known};
    if (!workbench_run(unwind, &search) || !search.frames)
        return known;
    const struct frame *found = search.frames + search.capacity - search.count;
    const struct frame *end = search.frames + search.capacity;
    struct frame_list list = {search.frames, 0};
    for (const struct frame *frame = known.frames; known.count--; frame++) {
        if (frame_is_physical(frame))
            continue;
        uint32_t depth = stack_depth(thread, frame_mark(frame));
        while (found < end && stack_depth(thread, frame_mark(found)) < depth)
            list.frames[list.count++] = *found++;
        list.frames[list.count++] = *frame;
    }
    while (found < end)
        list.frames[list.count++] = *found++;
    return list;
}
