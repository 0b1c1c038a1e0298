/* Judges a function by each form of its name. */
#include "pattern.h"

#include <string.h>

struct filter *filter_create(filter_allocator *allocate, void *context) {
    struct filter *filter = allocate(context, sizeof *filter);
    if (filter) {
        filter->allocate = allocate;
        filter->context = context;
    }
    return filter;
}

void filter_set_max_depth(struct filter *filter, uint32_t max_depth) {
    filter->policy.max_depth = max_depth;
}

struct filter_policy filter_policy_of(const struct filter *filter) {
    return filter->policy;
}

static unsigned judge_shown(struct filter *filter, const char *shown, bool any_case) {
    unsigned verdict = 0;
    size_t longer_length = SIZE_MAX;
    enum shape shapes = strpbrk(shown, "(<[") ? SHAPE_COUNT : SHAPE_WHOLE + 1;
    for (enum shape shape = SHAPE_WHOLE; shape < shapes; shape++) {
        size_t last = shape_write(shown, shape, filter->scratch);
        size_t length = strlen(filter->scratch);
        if (length == longer_length)
            continue;
        longer_length = length;
        verdict |= index_match(filter, filter->scratch, any_case, FORM_NAME);
        if (last)
            verdict |= index_match(filter, filter->scratch + last, any_case, FORM_COMPONENT);
    }
    return verdict;
}

unsigned filter_judge(struct filter *filter, const struct filter_subject *subject) {
    if (!filter->patterns.count)
        return 0;
    unsigned verdict = judge_shown(filter, subject->shown, subject->any_case);
    if (subject->linker && *subject->linker && strcmp(subject->linker, subject->shown) != 0)
        verdict |= index_match(filter, subject->linker, subject->any_case, FORM_NAME);
    return verdict;
}

bool filter_has_files(const struct filter *filter) {
    return filter->file_kinds != 0;
}

bool filter_keeps_file(struct filter *filter, const char *path) {
    if (!filter_has_files(filter))
        return true;
    unsigned verdict = index_match(filter, path, false, FORM_FILE);
    for (const char *tail = path; (tail = strchr(tail, '/'));) {
        tail++;
        verdict |= index_match(filter, tail, false, strchr(tail, '/') ? FORM_FILE_TAIL : FORM_FILE);
    }
    struct filter_policy policy = {.kinds = filter->file_kinds};
    return filter_decide(policy, verdict, 0, &(bool){false}) == FILTER_KEEP;
}
