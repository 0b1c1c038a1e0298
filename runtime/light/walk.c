#include "walk.h"

#include "libunwind_step.h"
#include "places.h"
#include "search.h"

enum {
    MOST_SEARCHES = 4
};

const struct walk *walk_stack(const struct snapshot *snapshot) {
    static struct walk walk;
    static const struct recipe no_recipe;
    struct stack_view *view = snapshot_view(snapshot);
    struct registers registers = snapshot->registers;
    enum step_result result = STEP_MADE;
    unsigned searches = 0;
    for (walk.count = 0; result == STEP_MADE && walk.count < WALK_MOST_FRAMES; walk.count++) {
        uintptr_t code = registers_code(&registers);
        struct recipe spare;
        const struct recipe *recipe =
            places_find_code(code) ? step_recipe(code, &spare) : &no_recipe;
        walk.frames[walk.count] =
            (struct walk_frame){code, recipe->function_start, recipe->is_signal_return};
        if (!recipe->function_start)
            result = STEP_FAILED;
        else if (libunwind_is_ready())
            result = libunwind_step(recipe, view, &registers);
        else
            result = step_to_caller(recipe, view, &registers);
        if (result == STEP_FAILED && searches++ < MOST_SEARCHES &&
            search_for_caller(recipe, view, &registers))
            result = STEP_MADE;
    }
    walk.is_whole = result == STEP_AT_END;
    return &walk;
}
