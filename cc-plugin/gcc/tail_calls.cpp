/*
 * A tail call into code without hooks ends the caller's frame, whose caller then gets the time. But
 * a program may rely on an endless chain of tail calls, so only those that cannot be in one stop.
 */
#include "passes.h"

#include <cgraph.h>
#include <gimple.h>

#include <gimple-iterator.h>

struct outcome {
    bool is_instrumented;
    bool is_finite; /* every chain of tail calls from it ends */
};

/* Of a function not yet compiled, the worst is assumed. GCC compiles callees first if it can. */
static hash_map<int_hash<int, -1, -2>, outcome> *outcomes;

static bool is_library(tree callee) {
    const cgraph_node *node = cgraph_node::get(callee);
    if (node && (node->definition || node->in_other_partition || TREE_ASM_WRITTEN(callee)))
        return false;
    return fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
           choice_is_library(candidate_of(callee).linker);
}

static outcome outcome_of(tree callee) {
    if (!callee)
        return {true, false};
    cgraph_node *node = cgraph_node::get(callee);
    tree target = node ? node->ultimate_alias_target()->decl : callee;
    if (const outcome *known = outcomes->get(static_cast<int>(DECL_UID(target))))
        return *known;
    return is_library(callee) ? outcome{false, true} : outcome{true, false};
}

void settle_tail_calls(function *body, bool is_instrumented) {
    if (!outcomes)
        outcomes = new hash_map<int_hash<int, -1, -2>, outcome>;
    bool is_finite = true;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
            if (!call || !gimple_call_tail_p(call) || gimple_call_internal_p(call))
                continue;
            outcome callee = outcome_of(gimple_call_fndecl(call));
            is_finite &= callee.is_finite;
            if (is_instrumented && !callee.is_instrumented && callee.is_finite &&
                !gimple_call_must_tail_p(call))
                gimple_call_set_tail(call, false);
        }
    }
    outcomes->put(static_cast<int>(DECL_UID(body->decl)), {is_instrumented, is_finite});
}
