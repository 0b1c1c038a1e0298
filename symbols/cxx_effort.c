/*
 * A limit on the output bounds all but three things that print nothing: backtracking in the type of
 * a conversion operator, searching a type for a parameter pack, and going through packs of empty
 * packs. Substitutions make each exponential, and an expression template can do so by accident.
 */
#include "cxx_effort.h"

#include <libiberty/demangle.h>
#include <stdint.h>
#include <string.h>

enum {
    HARMLESS_REFERENCES = 8,
    MOST_BACKTRACKS = 10,
    MOST_STEPS = 1 << 18,
};

/*
 * The library exports its parser, but installs no header for it, and its public way to a tree calls
 * malloc. This is the start of its state, which has only ever grown at the end.
 */
struct parser {
    const char *start, *end;
    int options;
    const char *next;
    struct demangle_component *parts;
    int part_count, part_capacity;
    struct demangle_component **substitutions;
    int substitution_count, substitution_capacity;
    int rest[32];
};

void cplus_demangle_init_info(const char *mangled, int options, size_t length,
                              struct parser *parser);
struct demangle_component *cplus_demangle_mangled_name(struct parser *parser, int is_top_level);

/* The numbers of kinds change between versions, and a compiler may bring a library of its own. */
struct kinds {
    alignas(uint32_t) uint8_t list;
    uint8_t expansion, parameter, unary;
};

/* Of a part with all its substitutions written out. Both stop growing at MOST_STEPS. */
struct effort {
    uint32_t size, search_steps;
};

struct survey {
    const struct parser *parser;
    const struct kinds *kinds;
    struct effort *efforts; /* by part; a size of 0 for one that is yet to be seen */
};

static uint32_t capped(uint64_t steps) {
    return steps < MOST_STEPS ? (uint32_t)steps : MOST_STEPS;
}

/* Which kinds of part have children differs between versions, so any word may be one. */
static struct effort effort_of(const struct survey *survey, const struct demangle_component *part) {
    uintptr_t offset = (uintptr_t)part - (uintptr_t)survey->parser->parts;
    if (offset % sizeof *part || offset / sizeof *part >= (size_t)survey->parser->part_count)
        return (struct effort){};
    struct effort *effort = &survey->efforts[offset / sizeof *part];
    if (effort->size)
        return *effort;
    effort->size = 1;
    struct effort left = effort_of(survey, part->u.s_binary.left);
    struct effort right = effort_of(survey, part->u.s_binary.right);
    effort->size = capped(1 + left.size + right.size);
    /* sizeof... is a unary operator. */
    bool searches = part->type == survey->kinds->expansion || part->type == survey->kinds->unary;
    effort->search_steps = capped(left.search_steps + right.search_steps + searches * effort->size);
    return *effort;
}

static bool is_list(const struct kinds *kinds, const struct demangle_component *part) {
    return part && part->type == kinds->list;
}

/* How many members of a pack may stand for packs again. */
static uint32_t branches_of(const struct kinds *kinds, const struct demangle_component *pack) {
    uint32_t branches = 0;
    for (; is_list(kinds, pack) && pack->u.s_binary.left; pack = pack->u.s_binary.right) {
        enum demangle_component_type type = pack->u.s_binary.left->type;
        branches += type == kinds->parameter || type == kinds->expansion || type == kinds->list;
    }
    return branches ? branches : 1;
}

static __attribute__((noinline)) bool prints_soon(const struct parser *parser,
                                                  const struct demangle_component *root,
                                                  struct kinds *kinds) {
    struct effort efforts[parser->part_count];
    memset(efforts, 0, sizeof efforts);
    uint64_t steps = 1 + effort_of(&(struct survey){parser, kinds, efforts}, root).search_steps;
    for (int i = 0; i < parser->part_count; i++)
        if (is_list(kinds, &parser->parts[i]))
            steps = capped(steps * branches_of(kinds, parser->parts[i].u.s_binary.left));
    return steps < MOST_STEPS;
}

/* `path` has an l or an r for each step down. */
static enum demangle_component_type kind_at(const struct demangle_component *part,
                                            const char *path) {
    for (; *path; path++)
        part = *path == 'l' ? part->u.s_binary.left : part->u.s_binary.right;
    return part->type;
}

/* void f<int>(int..., decltype(sizeof...(int))) */
static const char name_with_each_kind[] = "_Z1fIiEvDpT_DTsZT_E";

static bool learn_kinds(const struct parser *, const struct demangle_component *root,
                        struct kinds *kinds) {
    *kinds = (struct kinds){.list = kind_at(root, "lr"),
                            .expansion = kind_at(root, "rrl"),
                            .parameter = kind_at(root, "rrll"),
                            .unary = kind_at(root, "rrrll")};
    return true;
}

typedef bool tree_visitor(const struct parser *parser, const struct demangle_component *root,
                          struct kinds *kinds);

/* One of the later fields picks a reading of `sr` names. The library tries 1 there, and then 0. */
static __attribute__((noinline)) bool visit_tree(const char *mangled, int options,
                                                 tree_visitor *visit, struct kinds *kinds) {
    size_t length = strlen(mangled);
    struct demangle_component parts[2 * length];
    struct demangle_component *substitutions[length];
    for (int reading = 1; reading >= 0; reading--) {
        struct parser parser = {};
        for (size_t i = 0; i < sizeof parser.rest / sizeof *parser.rest; i++)
            parser.rest[i] = reading;
        cplus_demangle_init_info(mangled, options, length, &parser);
        if (parser.part_capacity != 2 * (int)length || parser.substitution_capacity != (int)length)
            return false;
        parser.parts = memset(parts, 0, sizeof parts);
        parser.substitutions = substitutions;
        const struct demangle_component *root = cplus_demangle_mangled_name(&parser, true);
        if (root && !*parser.next)
            return visit(&parser, root, kinds);
    }
    return false;
}

/* From any thread. Kind 0 is a name in every version, so no list. */
static bool know_kinds(struct kinds *kinds) {
    static struct kinds known;
    __atomic_load(&known, kinds, __ATOMIC_RELAXED);
    if (!kinds->list && visit_tree(name_with_each_kind, DMGL_PARAMS, learn_kinds, kinds))
        __atomic_store(&known, kinds, __ATOMIC_RELAXED);
    return kinds->list;
}

/* After `cv`, the arguments of a template parameter are read twice, and so are all inside them. */
static size_t backtracks_in(const char *mangled) {
    size_t count = 0;
    for (const char *at = strstr(mangled, "cv"); at && (at = strchr(at + 1, 'T'));)
        count += strncmp(at + 1 + strspn(at + 1, "0123456789"), "_I", 2) == 0;
    return count;
}

bool cxx_effort_is_bounded(const char *mangled, int options) {
    /* Each substitution and each template parameter ends with one. */
    size_t references = 0;
    for (const char *at = mangled; (at = strchr(at + 1, '_'));)
        references++;
    struct kinds kinds;
    return references <= HARMLESS_REFERENCES ||
           (backtracks_in(mangled) <= MOST_BACKTRACKS && know_kinds(&kinds) &&
            visit_tree(mangled, options, prints_soon, &kinds));
}
