#include "walk.h"

#include "libunwind_step.h"
#include "places.h"
#include "search.h"

enum {
    MOST_SEARCHES = 4
};

static bool step(const struct recipe *recipe, struct stack_view *view,
                 struct registers *registers) {
    return recipe->function_start &&
           (libunwind_is_ready() ? libunwind_step : step_to_caller)(recipe, view, registers);
}

const struct walk *walk_stack(const struct snapshot *snapshot) {
    static struct walk walk;
    static const struct recipe no_recipe;
    struct stack_view *view = snapshot_view(snapshot);
    struct registers registers = snapshot->registers;
    unsigned searches = 0;
    walk.count = 0;
    for (bool goes_on = true; goes_on && walk.count < WALK_MOST_FRAMES;) {
        uintptr_t code = registers_code(&registers);
        struct recipe spare;
        const struct recipe *recipe =
            places_find_code(code) ? step_recipe(code, &spare) : &no_recipe;
        walk.frames[walk.count++] =
            (struct walk_frame){code, recipe->function_start, recipe->is_signal_return};
        walk.is_whole = recipe_is_outermost(recipe);
        goes_on = !walk.is_whole &&
                  (step(recipe, view, &registers) ||
                   (searches++ < MOST_SEARCHES && search_for_caller(recipe, view, &registers)));
    }
    return &walk;
}
