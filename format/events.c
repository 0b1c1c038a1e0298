#include "events.h"

uint32_t events_put(const struct event_columns *columns, uint32_t index, uint32_t extras_size,
                    const struct event *event, uint64_t delta) {
    if (event->kind == EVENT_ENTER && event->function < EVENT_CODE_LIMIT)
        return events_put_code(columns, index, extras_size, event->function, delta);
    uint8_t *extras =
        columns->extras + events_put_code(columns, index, extras_size, event->kind, delta);
    if (event_names_function(event->kind))
        extras = varint_put(extras, event->function);
    if (event->kind == EVENT_COUNTER) {
        /* Round values end in zero bytes, which the swap turns into a short varint. */
        union {
            double value;
            uint64_t bits;
        } number = {event->value};
        extras = varint_put(extras, __builtin_bswap64(number.bits));
    }
    return (uint32_t)(extras - columns->extras);
}

bool event_decode_extras(struct event_reader *reader, unsigned code, struct event *event) {
    event->kind = code;
    uint64_t function = event_names_function(code) ? reader_varint(&reader->extras) : 0;
    event->function = (uint32_t)function;
    if (code == EVENT_COUNTER) {
        uint64_t bits = __builtin_bswap64(reader_varint(&reader->extras));
        memcpy(&event->value, &bits, sizeof bits);
    }
    if (code > EVENT_CUT || function >= FUNCTION_LIMIT)
        reader_fail(&reader->extras);
    return !reader->extras.failed;
}

struct bytes events_pack_deltas(const uint8_t *restrict deltas, size_t count,
                                uint8_t *restrict out) {
    for (size_t i = 0; i < count / 2; i++) {
        uint16_t pair;
        memcpy(&pair, deltas + 2 * i, sizeof pair);
        out[i] = (uint8_t)(pair | pair >> 4);
    }
    if (count % 2)
        out[count / 2] = deltas[count - 1];
    return (struct bytes){out, (count + 1) / 2};
}

uint64_t events_count_entries_and_exits(const struct events_record *record) {
    struct event_reader reader = event_reader_of(record);
    uint64_t others = 0;
    for (size_t i = 0; i < reader.count; i++) {
        uint16_t code;
        memcpy(&code, reader.codes + i * sizeof code, sizeof code);
        others += code < FUNCTION_FIRST && !event_is_entry_or_exit(code);
    }
    return reader.count - others;
}

struct event_reader event_reader_of(const struct events_record *record) {
    struct event_reader reader = {.codes = record->codes.data,
                                  .deltas = record->deltas.data,
                                  .extras = reader_of(record->extras),
                                  .ticks = record->base_ticks};
    if (record->count <= record->codes.size / sizeof(uint16_t) &&
        record->count <= record->deltas.size * 2)
        reader.count = record->count;
    else
        reader_fail(&reader.extras);
    return reader;
}
