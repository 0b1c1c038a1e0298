/* GCC makes the hooks itself, under profrt-cc's flags. This plug-in decides where. */
#include "passes.h"

#include <cfganal.h>
#include <cgraph.h>
#include <context.h>
#include <diagnostic-core.h>
#include <gimple.h>
#include <plugin-version.h>
#include <stringpool.h>
#include <tree-pass.h>

#include <attribs.h>
#include <gimple-iterator.h>
#include <tree-inline.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

static bool has_attribute(tree declaration, const char *name) {
    return lookup_attribute(name, DECL_ATTRIBUTES(declaration)) != NULL_TREE;
}

static void before_inlining(function *body) {
    tree declaration = body->decl;
    name_after_host(declaration);
    candidate subject = candidate_of(declaration);
    if (!choice_keeps(&subject) || has_attribute(declaration, "always_inline"))
        return;
    DECL_UNINLINABLE(declaration) = true;
    DECL_ATTRIBUTES(declaration) =
        tree_cons(get_identifier("noinline"), NULL_TREE, DECL_ATTRIBUTES(declaration));
}

static bool is_ifunc_resolver(tree declaration) {
    cgraph_node *node = cgraph_node::get(declaration);
    ipa_ref *alias;
    FOR_EACH_ALIAS(node, alias) {
        if (alias->referring->ifunc_resolver)
            return true;
    }
    return false;
}

/* A resolver runs before relocation and TLS. The others have no return that could be hooked. */
static bool can_have_hooks(tree declaration) {
    return !DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(declaration) &&
           !is_ifunc_resolver(declaration) && !has_attribute(declaration, "naked") &&
           !has_attribute(declaration, "interrupt");
}

static uint64_t size_of(function *body) {
    uint64_t size = 0;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            size += estimate_num_insns(gsi_stmt(at), &eni_size_weights);
    }
    return size;
}

static void after_inlining(function *body) {
    candidate subject = candidate_of(body->decl);
    bool is_instrumented = can_have_hooks(body->decl) &&
                           choice_instruments(&subject, size_of(body), mark_dfs_back_edges());
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(body->decl) = !is_instrumented;
    settle_tail_calls(body, is_instrumented);
}

namespace {

struct function_pass : gimple_opt_pass {
    void (*work)(function *);

    function_pass(const char *name, void (*work)(function *))
        : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g),
          work(work) {
    }

    unsigned execute(function *body) override {
        work(body);
        return 0;
    }
};

} // namespace

static void add_pass(const char *plugin, const char *earlier, opt_pass *pass) {
    register_pass_info place = {pass, earlier, 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

/*
 * When GCC settles its options, profiling turns off -fipa-ra, as a hook might change registers.
 * Ours do not, so profiling begins only after that. The large code model's call does change them.
 */
static void hide_profiling_from_options(const char *plugin) {
    if (!profile_flag || ix86_cmodel == CM_LARGE || ix86_cmodel == CM_LARGE_PIC)
        return;
    profile_flag = false;
    register_callback(
        plugin, PLUGIN_START_UNIT, [](void *, void *) { profile_flag = true; }, nullptr);
}

EXPORTED int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
    if (!plugin_default_version_check(version, &gcc_version)) {
        error("profrt%'s plug-in was built for another GCC; use %<profrt-cc --no-plugin%>");
        return 1;
    }
    if (const char *problem = choice_load()) {
        error("profrt: %s", problem);
        return 1;
    }
    hide_profiling_from_options(plugin->base_name);
    /* The first of all passes, as OpenMP bodies take their names from their function's. */
    add_pass(plugin->base_name, "*warn_unused_result",
             new function_pass("*profrt_before_inlining", before_inlining));
    add_pass(plugin->base_name, "optimized",
             new function_pass("*profrt_after_inlining", after_inlining));
    return 0;
}
