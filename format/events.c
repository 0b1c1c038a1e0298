#include "events.h"

bool event_decode_extras(struct event_reader *reader, unsigned code, struct event *event) {
    event->kind = code;
    uint64_t function = event_names_function(code) ? reader_varint(&reader->extras) : 0;
    event->function = (uint32_t)function;
    if (code == EVENT_COUNTER)
        event->value_bits = __builtin_bswap64(reader_varint(&reader->extras));
    if (code == EVENT_MESSAGE) {
        struct bytes size = reader_bytes(&reader->extras, 1);
        event->message = size.data;
        reader_bytes(&reader->extras, size.size ? *size.data : 0);
    }
    if (code > EVENT_MESSAGE || function >= FUNCTION_LIMIT)
        reader_fail(&reader->extras);
    return !reader->extras.failed;
}

enum {
    CODES_AT_ONCE = 32,
    COUNTED_AT_ONCE = 1 << 15,
};

static size_t count_plain(const uint8_t *codes, size_t most) {
    size_t count = 0;
    /* In blocks, which the compiler turns into vector instructions. */
    for (; count + CODES_AT_ONCE <= most; count += CODES_AT_ONCE) {
        uint16_t others = 0;
        for (size_t i = count; i < count + CODES_AT_ONCE; i++)
            others |= (uint16_t)(events_code_at(codes, i) - 1) < FUNCTION_FIRST - 1;
        if (others)
            break;
    }
    while (count < most && event_code_is_plain(events_code_at(codes, count)))
        count++;
    return count;
}

/* False, with nothing taken, on damage and where the time would wrap around. */
static inline bool add_delta(uint64_t delta, struct reader *extras, uint64_t *now) {
    if (__builtin_expect(delta == EVENT_DELTA_ESCAPE, 0)) {
        struct reader ahead = *extras;
        delta = reader_varint(&ahead);
        if (ahead.failed || delta > INT64_MAX || *now + delta > INT64_MAX)
            return false;
        extras->next = ahead.next;
    }
    *now += delta;
    return true;
}

size_t event_next_plain(struct event_reader *reader, size_t most, uint64_t *restrict ticks,
                        const uint8_t **codes) {
    size_t first = reader->index;
    if (first == reader->count || reader->ticks > INT64_MAX)
        return 0;
    *codes = reader->codes + first * sizeof(uint16_t);
    size_t count = count_plain(*codes, most < reader->count - first ? most : reader->count - first);
    struct reader extras = reader->extras;
    uint64_t now = reader->ticks;
    size_t done = 0;
    while (done < count &&
           add_delta(events_delta_at(reader->deltas, first + done), &extras, &now)) {
        ticks[done++] = now;
        if ((first + done) % 2)
            continue;
        /* Two deltas share a byte. */
        for (const uint8_t *pair = reader->deltas + (first + done) / 2; done + 2 <= count; pair++) {
            if (!add_delta(*pair & 0xf, &extras, &now))
                break;
            ticks[done++] = now;
            if (!add_delta(*pair >> 4, &extras, &now))
                break;
            ticks[done++] = now;
        }
    }
    reader->extras = extras;
    reader->ticks = now;
    reader->index += done;
    return done;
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
    uint64_t count = reader.count;
    /* In blocks whose sum is as narrow as a code, so that it stays in vector registers. */
    for (size_t start = 0; start < reader.count; start += COUNTED_AT_ONCE) {
        size_t end =
            reader.count - start < COUNTED_AT_ONCE ? reader.count : start + COUNTED_AT_ONCE;
        uint16_t others = 0;
        for (size_t i = start; i < end; i++)
            others += (uint16_t)(events_code_at(reader.codes, i) - EVENT_MARK) <
                      FUNCTION_FIRST - EVENT_MARK;
        count -= others;
    }
    return count;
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
