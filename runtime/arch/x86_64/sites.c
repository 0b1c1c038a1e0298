#include "sites.h"

enum {
    XRAY_VERSION = 2,
    XRAY_ENTRY = 0,
    XRAY_EXIT = 1,
    XRAY_TAIL = 2,
    XRAY_ENTRY_WITH_ARGUMENT = 3,
};

enum {
    CALL = 0xe8,
    CALL_OFFSET = 2,
    CALL_SIZE = 5,
    JUMP_DISTANCE = SLED_SIZE - 2,
    RETURN = 0xc3,
    SHORT_JUMP = 0xeb,
};

uint64_t sled_address(const struct xray_entry *entry, uint64_t entry_address) {
    bool is_known = entry->version == XRAY_VERSION && entry->kind <= XRAY_ENTRY_WITH_ARGUMENT;
    return is_known ? entry_address + (uint64_t)entry->sled_offset : 0;
}

bool sled_activate(const struct xray_entry *entry, uint64_t address, struct hook_addresses hooks,
                   uint8_t code[SLED_SIZE]) {
    /* Two harmless bytes, the call, and then a four-byte no-op or the function's return. */
    static const uint8_t going_on[SLED_SIZE] = {0xa8, JUMP_DISTANCE, CALL, 0,    0, 0,
                                                0,    0x0f,          0x1f, 0x40, 0};
    static const uint8_t returning[SLED_SIZE] = {0x66, 0x90,   CALL, 0,    0, 0,
                                                 0,    RETURN, 0x0f, 0x1f, 0};
    bool is_exit = entry->kind == XRAY_EXIT;
    uint64_t hook = is_exit || entry->kind == XRAY_TAIL ? hooks.exit : hooks.entry;
    int64_t distance = (int64_t)(hook - (address + CALL_OFFSET + CALL_SIZE));
    bool is_idle = is_exit ? code[0] == RETURN : code[0] == SHORT_JUMP && code[1] == JUMP_DISTANCE;
    if (!is_idle || distance != (int32_t)distance)
        return false;
    for (size_t i = 0; i < SLED_SIZE; i++)
        code[i] = is_exit ? returning[i] : going_on[i];
    for (size_t i = 0; i < sizeof(int32_t); i++)
        code[CALL_OFFSET + 1 + i] = (uint8_t)(distance >> 8 * i);
    return true;
}
