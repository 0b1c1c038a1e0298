#ifndef PROFRT_PASSES_H
#define PROFRT_PASSES_H

#include <llvm/IR/Module.h>

#define XRAY_ATTRIBUTE "function-instrument"
#define XRAY_ALWAYS "xray-always"
#define XRAY_NEVER "xray-never"

/* Keeps named functions from being inlined, and notes which ones the source left out. */
void before_inlining(llvm::Module &module);

/* Tells the code generator which functions get sleds. */
void after_inlining(llvm::Module &module);

/* Stops the tail calls that would lose time. Each function has its XRAY_ATTRIBUTE by now. */
void settle_tail_calls(llvm::Module &module);

#endif
