/*
 * The start of a function. On x86-64 it gets room for the inline entry hook, which is written when
 * the sleds are. Code with relocations would have to name its own function, and link-time
 * optimisation could then neither inline that as before nor clone it.
 */
#include "passes.h"
#include "site_target.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

/*
 * The sled goes into the first block that has any code. If that were a loop's, every turn would
 * count as a call.
 */
static void keep_sled_out_of_loops(Function &function) {
    BasicBlock &entry = function.getEntryBlock();
    const BasicBlock *next = entry.getSingleSuccessor();
    while (next && next->getSinglePredecessor())
        next = next->getSingleSuccessor();
    bool has_code = any_of(entry, [](const Instruction &instruction) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        return call ? call->getIntrinsicID() == Intrinsic::not_intrinsic
                    : isa<StoreInst>(instruction);
    });
    if (!next || has_code)
        return;
    IRBuilder<> builder(entry.getTerminator());
    FunctionType *type = FunctionType::get(builder.getVoidTy(), false);
    builder.CreateCall(type, InlineAsm::get(type, "", "", true))->setDoesNotThrow();
}

/* With -enable-ipra, callers go by the registers that the compiler has seen a function change. */
static bool callers_know_registers() {
    const cl::Option *option = cl::getRegisteredOptions().lookup("enable-ipra");
    return option && option->getNumOccurrences() > 0;
}

/* The inline entry changes %rax, %r10 and %r11. */
static bool has_scratch_registers(const Function &function) {
    CallingConv::ID convention = function.getCallingConv();
    return (convention == CallingConv::C || convention == CallingConv::Fast) &&
           !function.isVarArg() && !function.hasFnAttribute("no_caller_saved_registers") &&
           none_of(function.args(),
                   [](const Argument &argument) {
                       return argument.hasNestAttr() || argument.hasInRegAttr();
                   }) &&
           !callers_know_registers();
}

/* These want bytes of their own at the start, or have others look there. */
static bool has_free_start(const Function &function) {
    static const char *const claims[] = {"patchable-function", "patchable-function-entry",
                                         "fentry-call",        "split-stack",
                                         "xray-skip-entry",    "xray-log-args"};
    return !function.hasPrologueData() && !function.hasPrefixData() &&
           !function.getMetadata("func_sanitize") &&
           !function.getParent()->getModuleFlag("cf-protection-branch") &&
           none_of(claims, [&](const char *claim) { return function.hasFnAttribute(claim); });
}

/* Where speed does not matter, the call is smaller. */
static bool is_worth_room(const Function &function) {
    return !function.hasFnAttribute(Attribute::Cold);
}

void prepare_entry(Function &function) {
    keep_sled_out_of_loops(function);
    if (processor_of(*function.getParent()) != Triple::x86_64 || !is_worth_room(function) ||
        !has_scratch_registers(function) || !has_free_start(function))
        return;
    /* A sled lies at an even address, and must follow the room with no padding. */
    if (function.hasOptSize() && function.getAlign().valueOrOne() < 2)
        function.setAlignment(Align(2));
    SmallVector<uint8_t, ENTRY_ROOM> room = IDLE_ROOM;
    room.resize(ENTRY_ROOM, room.back());
    function.setPrologueData(ConstantDataArray::get(function.getContext(), room));
}
