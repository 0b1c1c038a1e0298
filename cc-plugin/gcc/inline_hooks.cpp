/* Puts the usual case of each hook into the function itself, in place of GCC's calls. */
#include "passes.h"

#include <memmodel.h>
#include <rtl.h>
#include <stringpool.h>

#include <attribs.h>
#include <bversion.h>
#include <cgraph.h>
#include <emit-rtl.h>
#include <insn-config.h>
#include <output.h>
#include <recog.h>
#include <target.h>
#include <tm_p.h>
#include <varasm.h>

#include "inline_hooks.h"

static bool has_usual_returns(function *body) {
    return body->machine->function_return_type == indirect_branch_keep &&
           body->machine->indirect_branch_type == indirect_branch_keep && !flag_split_stack &&
           !crtl->calls_eh_return && !crtl->patch_area_size && !ix86_harden_sls &&
           flag_zero_call_used_regs == 0;
}

static bool saves_usual_registers(function *body) {
#if BUILDING_GCC_MAJOR >= 14
    return body->machine->call_saved_registers == TYPE_DEFAULT_CALL_SAVED_REGISTERS;
#else
    return !body->machine->no_caller_saved_registers;
#endif
}

/* There, the calls are smaller. -O0 and -Os are no such sign: they leave more calls than -O2. */
static bool is_cold(function *body) {
    return cgraph_node::get(body->decl)->frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED;
}

static bool suits(function *body) {
    return crtl->profile && TARGET_LP64 && !is_cold(body) && has_usual_returns(body) &&
           body->machine->call_abi == SYSV_ABI && saves_usual_registers(body) && !body->stdarg &&
           ix86_cmodel != CM_LARGE && ix86_cmodel != CM_LARGE_PIC && !DECL_STATIC_CHAIN(body->decl);
}

static void replace_all(std::string &text, const std::string &name, const std::string &value) {
    for (size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size())
        text.replace(at, name.size(), value);
}

/* `target` is put in last, since it is the user's text. */
static void emit_text(std::string text, rtx_insn *before, const std::string &target = "") {
    static unsigned sites;
    replace_all(text, "FUNCTION", std::to_string(current_function_funcdef_no));
    replace_all(text, "SITE", std::to_string(++sites));
    replace_all(text, "TARGET", target);
    if (ASSEMBLER_DIALECT == ASM_INTEL)
        text = LINE(".att_syntax") + text + "\n\t.intel_syntax noprefix";
    emit_assembly(text.c_str(), before);
}

static rtx target_of(rtx_insn *jump) {
    return XEXP(XEXP(get_call_rtx_from(jump), 0), 0);
}

/* Empty unless the assembler knows the target of this tail jump by that name. */
static std::string name_of_target(rtx_insn *jump) {
    rtx target = target_of(jump);
    if (GET_CODE(target) != SYMBOL_REF)
        return "";
    tree identifier = maybe_get_identifier(XSTR(target, 0));
    if (identifier && IDENTIFIER_TRANSPARENT_ALIAS(identifier))
        return "";
    return targetm.strip_name_encoding(XSTR(target, 0));
}

/* Loads an indirect tail jump's target into %r11. False where that cannot be done. */
static bool load_target(rtx_insn *jump) {
    rtx target = target_of(jump);
    rtx r11 = gen_rtx_REG(DImode, R11_REG);
    if (reg_overlap_mentioned_p(r11, target) || (!REG_P(target) && !MEM_P(target)))
        return false;
    rtx_insn *load = emit_insn_before(gen_rtx_SET(r11, copy_rtx(target)), jump);
    if (recog_memoized(load) >= 0)
        return true;
    remove_insn(load);
    return false;
}

static void hook_tail_call(rtx_insn *jump, const std::string &stub) {
    std::string name = name_of_target(jump);
    std::string text =
        flag_cf_protection & CF_BRANCH ? INLINE_SKIP_ENDBR INLINE_TAIL_CALL : INLINE_TAIL_CALL;
    if (!name.empty())
        text = LINE("lea TARGET@PLT(%rip), %r11") + text;
    else if (!load_target(jump))
        text = PLAIN_TAIL_CALL;
    replace_all(text, "STUB", stub.empty() ? stub : TAIL_CALL_DETOUR + stub);
    replace_all(text, "ONWARD", name.empty() ? ".Lprofrt_jump_SITE" : "TARGET@PLT");
    emit_text(text, jump, name);
}

static void hook_return(rtx_insn *exit, const std::string &stub) {
    std::string text = INLINE_RETURN;
    replace_all(text, "STUB", stub);
    emit_text(text, exit);
}

static bool is_exit(rtx_insn *instruction) {
    return returnjump_p(instruction) || (CALL_P(instruction) && SIBLING_CALL_P(instruction));
}

static bool starts_cold_part(rtx_insn *instruction) {
    return NOTE_P(instruction) && NOTE_KIND(instruction) == NOTE_INSN_SWITCH_TEXT_SECTIONS;
}

static bool may_call_hooks_directly(rtx_insn *instruction) {
    if (!CALL_P(instruction) || SIBLING_CALL_P(instruction) ||
        find_reg_note(instruction, REG_NORETURN, NULL_RTX))
        return false;
    rtx call = get_call_rtx_from(instruction);
    rtx target = call ? XEXP(XEXP(call, 0), 0) : NULL_RTX;
    tree callee = target && GET_CODE(target) == SYMBOL_REF ? SYMBOL_REF_DECL(target) : NULL_TREE;
    return callee && TREE_CODE(callee) == FUNCTION_DECL && !fndecl_built_in_p(callee);
}

/* Labels the calls, and returns the text that lists them. */
static std::string list_calls(void) {
    static unsigned labels;
    std::string entries;
    for (rtx_insn *at = get_insns(); at && !starts_cold_part(at); at = NEXT_INSN(at)) {
        if (!may_call_hooks_directly(at))
            continue;
        std::string label = ".Lprofrt_direct_" + std::to_string(++labels);
        std::string entry = LIST_ENTRY("LABEL");
        replace_all(entry, "LABEL", label);
        entries += entry;
        emit_text(label + ":", at);
    }
    std::string list = entries.empty() ? "" : INLINE_CALL_LIST;
    replace_all(list, "CALLS", entries);
    return list;
}

/* The stub must be in the same section as the entry, and a plain `ret` must follow each return. */
static rtx_insn *exit_for_stub(void) {
    rtx_insn *found = nullptr;
    bool is_in_cold_part = false;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at)) {
        is_in_cold_part |= starts_cold_part(at);
        if (!is_exit(at))
            continue;
        if (!CALL_P(at) && !ANY_RETURN_P(PATTERN(at)))
            return nullptr;
        /* A tail call would have to jump over it. */
        if (!is_in_cold_part && (!found || (CALL_P(found) && !CALL_P(at))))
            found = at;
    }
    return found;
}

/* In place of GCC's call. Returns the function's first instruction of its own. */
static rtx_insn *hook_entry(function *body, const std::string &text) {
    crtl->profile = false;
    /* With a hook to call, GCC leaves endbr64 to be printed along with that call. */
    bool needs_endbr = body->machine->insn_queued_at_entrance == TYPE_ENDBR;
    body->machine->insn_queued_at_entrance = TYPE_NONE;
    rtx_insn *first = NEXT_INSN(get_insns());
    emit_text(needs_endbr ? LINE("endbr64") + text : text, first);
    return first;
}

/* After the last pass that changes instructions. */
static void inline_hooks(function *body) {
    rtx_insn *stub_exit = suits(body) ? exit_for_stub() : nullptr;
    if (!stub_exit) {
        /* GCC 12 writes this call in AT&T's syntax whatever the assembler expects. */
        if (crtl->profile && ASSEMBLER_DIALECT == ASM_INTEL && !crtl->patch_area_size)
            hook_entry(body, LINE("call *__fentry__@GOTPCREL(%rip)"));
        return;
    }
    /* This keeps GCC from making its calls at the exits. */
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(body->decl) = true;
    std::string stub = list_calls() + INLINE_ENTRY_STUB;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at))
        if (is_exit(at))
            (CALL_P(at) ? hook_tail_call : hook_return)(at, at == stub_exit ? stub : "");
    rtx_insn *first = hook_entry(body, INLINE_ENTRY);
    /* From these, -fipa-ra tells callers what the function changes. */
    for (unsigned number : {AX_REG, R10_REG, R11_REG})
        emit_insn_before(gen_rtx_CLOBBER(VOIDmode, gen_rtx_REG(DImode, number)), first);
}

static void after_options(void *, void *) {
    profile_flag = true;
}

static void before_frame(function *) {
    crtl->profile = false;
}

static void after_frame(function *body) {
    crtl->profile = !DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(body->decl);
}

/*
 * GCC allows for hooks that change registers and need a frame: profiling turns off -fipa-ra, and no
 * function counts as a leaf. Ours need neither, so they are hidden while GCC settles those things.
 */
void add_hook_passes(const char *plugin) {
    /* In the large code model, the call of a hook does change registers. */
    if (!profile_flag || ix86_cmodel == CM_LARGE || ix86_cmodel == CM_LARGE_PIC)
        return;
    profile_flag = false;
    register_callback(plugin, PLUGIN_START_UNIT, after_options, nullptr);
    add_rtl_pass(plugin, "expand", "*profrt_hide", before_frame);
    add_rtl_pass(plugin, "pro_and_epilogue", "*profrt_show", after_frame);
    add_rtl_pass(plugin, "endbr_and_patchable_area", "*profrt_inline", inline_hooks);
}
