"""Traces written from docs/format.md alone, so that the tests of profrt-dump know each number."""

import json
import struct

import pytest

from harness.trace import Trace

ENDED, SAW_CALLS, COLLECTED, FILTERED, MERGED, STOPPED, COARSENED, OVERWRITTEN, UNSAVED = (
    1 << bit for bit in range(9))
COPIED = 1 << 9
CLEAN = ENDED | SAW_CALLS | COLLECTED
EXIT, ENTER, ENTER_LATE, REENTER, MARK, COUNTER, PAUSE, RESUME, CUT = range(9)
REGION, LABEL = 1, 2
UNKNOWN, C, FORTRAN = range(3)
BLOCK = 128 << 10


def varints(*numbers):
    out = bytearray()
    for number in numbers:
        while number >= 0x80:
            out.append(number & 0x7f | 0x80)
            number >>= 7
        out.append(number)
    return bytes(out)


def record(kind, numbers, *strings):
    strings = [text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
               for text in strings]
    head = varints(kind, len(numbers), len(strings), *numbers, *map(len, strings))
    return head + b"".join(strings)


def checksum(data):
    total = len(data)
    for word, in struct.iter_unpack("<Q", data + bytes(-len(data) % 8)):
        total = (total ^ word) * 0x9e3779b97f4a7c15 % 2**64
        total ^= total >> 32
    return total % 2**32


def frame(data):
    """A zstd frame of raw blocks, and of run-length ones for zeros."""
    out = b"\x28\xb5\x2f\xfd\x00\x38"
    for start in range(0, len(data), BLOCK):
        block = data[start:start + BLOCK]
        is_run = block == bytes(BLOCK)
        header = len(block) << 3 | is_run << 1 | (start + BLOCK >= len(data))
        out += header.to_bytes(3, "little") + (block[:1] if is_run else block)
    return out


def header(stored, raw, payload_checksum, timeline=(0, 0, 0, 0, 0), version=1):
    fields = struct.pack("<4s5I2Q3I", b"\x89PRT", version, stored, raw, *timeline, 0,
                         payload_checksum)
    return fields + struct.pack("<I", checksum(fields))


def chunk(records, **fields):
    payload = frame(records)
    return header(len(payload), len(records), checksum(payload), **fields) + payload


class Process:
    """One process image. A tick is `tick_ns`, and functions get their ids as they are named."""

    def __init__(self, pid=100, image=0, start_ns=0, ticks=1000, tick_ns=1, flags=CLEAN,
                 losses=(0, 0, 0, 0), module="/nowhere/app", build_id=b"\1\2"):
        self.stem = f"host-{pid}-{image}"
        self.pid = pid
        self.ids = {"[merged paths]": 1}
        self.chunks = [chunk(
            record(1, [pid, 1, 10**18 + start_ns, 0, 0, 0], "host", "app", "tsc", "0")
            + record(2, [ticks, ticks * tick_ns, ticks, flags, *losses])
            + record(3, [1], module, build_id))]

    def add(self, records):
        self.chunks.append(chunk(records))
        return self

    def function(self, key, name=None, kind=0, module=1, address=None, language=C, file=None,
                 id=None):
        """`key` is what paths and events call it. A `file` makes it local."""
        if key not in self.ids:
            self.ids[key] = id or 16 + len(self.ids)
            address = address or 0x1000 + sum(key.encode(errors="surrogateescape")) * 16
            self.add(record(4, [self.ids[key], kind, module, address, language, file is not None],
                            key if name is None else name, file or ""))
        return self.ids[key]

    def thread(self, thread=1, name="", ended=True, end=1000, last=0, open_ticks=0):
        return self.add(record(5, [thread, self.pid + thread - 1, ended, 0, end, last, last,
                                   open_ticks], name))

    def rows(self, rows, thread=1, first=1):
        """Each is (caller's distance, function id, is folded, calls, ticks, own, lent, folded)."""
        data = b"".join(varints(distance, function << 1 | folded, *rest)
                        for distance, function, folded, *rest in rows)
        return self.add(record(6, [thread, first], data))

    def paths(self, paths, thread=1, **fields):
        """From {"a;b": (calls, ticks, own, lent, folded)}, callers first. The root has id 1."""
        ids = {"": 1}
        rows = [(0, 0, 0, 0, 77, 0, 0, 0)]
        for path, numbers in paths.items():
            caller, _, name = path.rpartition(";")
            numbers = (*numbers, 0, 0, 0)[:5]
            ids[path] = len(rows) + 1
            rows.append((ids[path] - ids[caller], self.function(name), numbers[4] > 0, *numbers))
        return self.rows(rows, thread).thread(thread, **fields)

    def events(self, events, thread=1, sequence=0, base=0, stack=(), continues=0):
        """Each is (ticks, name) for an entry, (ticks,) for an exit, or (ticks, kind, ...)."""
        codes, deltas, extras, now = [], [], b"", base
        for ticks, code, *rest in ((*event, EXIT)[:max(2, len(event))] for event in events):
            deltas.append(min(ticks - now, 15))
            extras += varints(ticks - now) if ticks - now >= 15 else b""
            now = ticks
            codes.append(self.function(code) if isinstance(code, str) else code)
            if rest:
                extras += varints(self.function(rest[0], kind=LABEL if code >= MARK else 0))
            if code == COUNTER:
                extras += varints(int.from_bytes(struct.pack("<d", rest[1]), "big"))
        packed = bytes(low | high << 4 for low, high in zip(deltas[::2], deltas[1::2] + [0]))
        data = record(8, [thread, sequence, len(codes), base, continues],
                      varints(*map(self.function, stack)), struct.pack(f"<{len(codes)}H", *codes),
                      packed, extras)
        count = sum(not MARK <= code < 16 for code in codes)
        self.chunks.append(chunk(data, timeline=(thread, sequence, base, now, count)))
        return self

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.file = folder / f"{self.stem}.trace"
        self.file.write_bytes(b"".join(self.chunks))
        return Trace(folder)


def costs(trace, *options):
    return {name: (row["calls"], row["self_ns"], row["total_ns"])
            for name, row in trace.functions(*options).items()}


def timeline(trace, *options):
    return [(row["type"], row["name"], row["start_ns"], row["duration_ns"])
            for row in trace.json("replay", *options)["timeline"]]


def test_ticks_become_nanoseconds_and_the_root_s_are_not_recorded(tmp_path):
    trace = Process(tick_ns=3).paths({"main": (1, 10), "main;a": (2, 20)}).save(tmp_path)
    assert costs(trace) == {"main": (1, 30, 90), "a": (2, 60, 60)}
    report = trace.json("report")
    assert (report["recorded_ns"], report["wall_ns"], report["complete"]) == (90, 3000, True)


def test_samples_divide_a_timed_call_s_ticks_among_its_folded_callees(tmp_path):
    trace = Process().paths({"main": (1, 50), "main;loop": (1, 1000, 2, 8),
                             "main;loop;a": (500, 0, 0, 0, 6),
                             "main;loop;a;b": (900, 0, 0, 0, 2)}).save(tmp_path)
    assert costs(trace) == {"main": (1, 50, 1050), "loop": (1, 200, 1000), "a": (500, 600, 800),
                            "b": (900, 200, 200)}
    assert {name: (row["self_estimated"], row["total_estimated"])
            for name, row in trace.functions().items()} == {
        "main": (False, False), "loop": (True, False), "a": (True, True), "b": (True, True)}
    assert "~600 ns" in trace.text("report") and "~50 ns" not in trace.text("report")


def test_claims_that_a_caller_did_not_lend_for_pass_up(tmp_path):
    trace = Process().paths({"a": (1, 900, 0, 3), "a;b": (9, 100, 1, 1),
                             "a;b;c": (9, 0, 0, 0, 4)}).save(tmp_path)
    assert costs(trace) == {"a": (1, 0, 1000), "b": (9, 50, 1000), "c": (9, 950, 950)}


def test_self_times_add_up_exactly_whatever_the_rounding(tmp_path):
    paths = {"main": (1, 1000, 0, 7), **{f"main;f{i}": (1, 0, 0, 0, 1) for i in range(7)}}
    report = Process().paths(paths).save(tmp_path).json("report")
    assert sum(row["self_ns"] for row in report["functions"]) == 1000
    assert report["threads"][0]["recorded_ns"] == 1000


def test_open_ticks_go_to_the_open_path(tmp_path):
    process = Process(flags=CLEAN ^ ENDED)
    process.paths({"main": (1, 10), "main;a": (1, 0)}, ended=False, last=3, open_ticks=500)
    assert costs(process.save(tmp_path))["a"] == (1, 500, 500)


def test_tallies_divide_the_merged_paths(tmp_path):
    process = Process(flags=CLEAN | MERGED)
    process.paths({"a": (1, 100), "a;[merged paths]": (5, 400)})
    process.function("b")
    trace = process.add(record(7, [1, process.ids["a"]], varints(10, 1, 20, 3))).save(tmp_path)
    assert costs(trace) == {"a": (11, 200, 500), "b": (20, 300, 300)}
    assert costs(trace, "--exclude", "b") == {"a": (11, 200, 500), "[merged paths]": (0, 300, 300)}
    assert costs(trace, "--prune", "a") == {}


def test_the_later_record_of_a_key_holds_and_unknown_ones_are_skipped(tmp_path):
    process = Process().paths({"a": (1, 1)}).add(record(99, [1, 2], "x")).paths({"a": (2, 5)})
    trace = process.save(tmp_path)
    assert costs(trace) == {"a": (2, 5, 5)}
    assert trace.info()["complete"]


def test_ids_may_be_sparse_and_two_rows_may_be_one_path(tmp_path):
    process = Process()
    a, again = process.function("a", id=2**24 - 1), process.function("a2", "a")
    process.rows([(0, 0, 0, 0, 0, 0, 0, 0), (1, a, 0, 1, 5, 0, 0, 0)], thread=2**40, first=7)
    process.rows([(2**60 - 7, again, 0, 2, 6, 0, 0, 0)], thread=2**40, first=2**60)
    assert process.save(tmp_path).text("export", "--format", "folded") == "a 11\n"


def test_sums_stick_at_the_top(tmp_path):
    top = 2**64 - 1
    process = Process(tick_ns=1000).paths({"a": (top, top), "a;a": (top, top)})
    assert costs(process.save(tmp_path)) == {"a": (top, top, top)}


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_counter_that_is_no_number_leaves_json_valid(tmp_path, value):
    trace = Process().events([(1, COUNTER, "x", value)]).save(tmp_path)
    text = trace.text("replay", "--format", "json")
    assert json.loads(text, parse_constant=pytest.fail)["timeline"][0]["value"] is None
