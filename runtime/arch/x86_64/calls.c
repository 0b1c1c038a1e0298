#include "calls.h"

#include "layout.h"
#include "system.h"

enum {
    DIRECT_CALL = 0xe8,
    DIRECT_SIZE = 5,
    INDIRECT = 0xff,
    INDIRECT_CALL = 0x15,
    INDIRECT_JUMP = 0x25,
    INDIRECT_SIZE = 6,
    TEST_IMMEDIATE = 0xa9,
    TEST_MEMORY = 0x85,
    SHORT_JUMP = 0xeb,
    RETURN = 0xc3,
    POINTER_SIZE = 7,
    LONGEST_LOOK = 16,
};

#define CODE(text) (const uint8_t *)(text), sizeof(text) - 1
#define ENDBR "\xf3\x0f\x1e\xfa"
#define HOOK_START "\x48\x89\x44\x24\xf8\x48\x89\x4c\x24\xf0"
#define SLED_HEAD "\xa8\x09"
#define SLED_END "\x0f\x1f\x40\x00"

static bool is_readable(uintptr_t address) {
    return system_can_read(address) && system_can_read(address + LONGEST_LOOK - sizeof(uint64_t));
}

/* Moves past these bytes, if they are next. */
static bool skip(uintptr_t *address, const uint8_t *code, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const uint8_t *)*address)[i] != code[i])
            return false;
    *address += size;
    return true;
}

/* Of the 32-bit distance that ends here. */
static uintptr_t target_of(uintptr_t end) {
    int32_t distance = 0;
    __builtin_memcpy(&distance, (const void *)(end - sizeof distance), sizeof distance);
    return end + (uintptr_t)(intptr_t)distance;
}

static uintptr_t indirect_target_of(uintptr_t end) {
    return system_can_read(target_of(end)) ? *(const uintptr_t *)target_of(end) : 0;
}

/* Also through one PLT entry or trampoline. */
static bool site_is_hook(uintptr_t address) {
    if (!is_readable(address))
        return false;
    uintptr_t jump = address;
    skip(&jump, CODE(ENDBR));
    skip(&jump, CODE("\xf2"));
    if (skip(&jump, CODE("\xff\x25")))
        address = indirect_target_of(jump + sizeof(int32_t));
    return is_readable(address) && skip(&address, CODE(HOOK_START));
}

bool call_jumps_to_entry(uintptr_t hook_return) {
    uintptr_t code = hook_return;
    skip(&code, CODE(SLED_END));
    if (skip(&code, CODE("\xe9")))
        code = target_of(code + sizeof(int32_t));
    else if (skip(&code, CODE("\xeb")))
        code += 1 + (uintptr_t) * (const int8_t *)code;
    else
        return false;
    skip(&code, CODE(ENDBR));
    if (*(const uint8_t *)code == ACTIVE_HEAD)
        return true;
    skip(&code, CODE("\x67"));
    if (!skip(&code, CODE("\xe8")))
        return false;
    code = target_of(code + sizeof(int32_t));
    return skip(&code, CODE(HOOK_START));
}

/* Where there is more to a hook than its call, it is better turned off from its start. */
static void prefer_start(struct call_switch *call, uintptr_t hook_return) {
    uintptr_t call_start = call->address - (*(const uint8_t *)(call->address - 1) == 0x67);
    uintptr_t pointer = call_start - POINTER_SIZE;
    uintptr_t head = call_start - 2;
    if (skip(&pointer, CODE("\x0f\x1f\x83")) && is_readable(target_of(call_start))) {
        call->address = target_of(call_start);
        call->off_byte = hook_precedes_return(hook_return) ? RETURN : SHORT_JUMP;
    } else if (skip(&hook_return, CODE(SLED_END)) &&
               (skip(&head, CODE(SLED_HEAD)) || skip(&head, CODE("\xeb\x09")))) {
        call->address = call_start - 2;
        call->off_byte = SHORT_JUMP;
    }
}

bool call_describe(uintptr_t hook_return, struct call_switch *call) {
    const uint8_t *end = (const uint8_t *)hook_return;
    bool is_direct = end[-DIRECT_SIZE] == DIRECT_CALL;
    if (!is_direct && (end[-DIRECT_SIZE] != INDIRECT_CALL || end[-INDIRECT_SIZE] != INDIRECT))
        return false;
    call->size = is_direct ? DIRECT_SIZE : INDIRECT_SIZE;
    call->off_byte = is_direct ? TEST_IMMEDIATE : TEST_MEMORY;
    call->address = hook_return - call->size;
    if (is_readable(hook_return - LONGEST_LOOK))
        prefer_start(call, hook_return);
    for (size_t i = 0; i < call->size; i++)
        call->code[i] = ((const uint8_t *)call->address)[i];
    return call->code[0] != call->off_byte &&
           site_is_hook(is_direct ? target_of(hook_return) : indirect_target_of(hook_return));
}

uintptr_t call_find_entry(uintptr_t function) {
    if (!is_readable(function))
        return 0;
    skip(&function, CODE(ENDBR));
    uintptr_t inline_key = function + 2;
    uintptr_t hook_return = 0;
    if (*(const uint8_t *)function == ACTIVE_HEAD && skip(&inline_key, CODE("\x4c\x8d\x15")))
        hook_return = target_of(inline_key + sizeof(int32_t));
    skip(&function, CODE("\x41\x52")); /* push %r10 */
    skip(&function, CODE(SLED_HEAD));
    skip(&function, CODE("\x67")); /* what the linker pads a relaxed call with */
    if (skip(&function, CODE("\xe8")) || skip(&function, CODE("\xff\x15")))
        hook_return = function + sizeof(int32_t);
    struct call_switch call;
    return is_readable(hook_return) && call_describe(hook_return, &call) ? hook_return : 0;
}

void call_make_trampoline(uintptr_t target, uint8_t code[TRAMPOLINE_SIZE]) {
    static const uint8_t jump[] = {INDIRECT, INDIRECT_JUMP, 2, 0, 0, 0, 0xcc, 0xcc};
    __builtin_memcpy(code, jump, sizeof jump);
    __builtin_memcpy(code + sizeof jump, &target, sizeof target);
}

bool call_starts_context(uintptr_t return_address) {
    /* glibc's __start_context, which is not exported, begins by taking its stack from %rbx. */
    if (!is_readable(return_address))
        return false;
    skip(&return_address, CODE(ENDBR));
    return skip(&return_address, CODE("\x48\x89\xdc\x48\x8b\x3c\x24"));
}
