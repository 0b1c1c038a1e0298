"""What the traces hold: whether counts are exact, their size, and how fast they read."""

import subprocess
from collections import Counter

from catalog import VARIANTS, Workload
from measuring import SHORT, Bench
from tables import Target, figure, print_table

READER_COMMANDS = ["info", "report", "tree", "replay", "export --format folded",
                   "export --format perfetto"]


def witnessed_calls(bench: Bench, workload: Workload, variant: str) -> Counter[str]:
    """Calls by name, as hooks/count_calls.c and nm see them."""
    program = bench.builder.program(workload, VARIANTS[variant])
    symbols = subprocess.check_output(["nm", "--defined-only", "--demangle", program], text=True)
    rows = (line.split(maxsplit=2) for line in symbols.splitlines())
    names = {int(address, 16): name for address, _, name in rows}
    calls: Counter[str] = Counter()
    for line in bench.run(workload, variant, bench.rounds(workload)).stderr.splitlines():
        if line.startswith("counted "):
            offset, count = map(int, line.split()[1:])
            calls[names.get(offset, "")] += count
    return calls


def counts(bench: Bench) -> list[Target]:
    rows = []
    errors = []
    for workload in bench.workloads:
        for mode in bench.chosen("auto", "trace"):
            expected = witnessed_calls(bench, workload, f"{mode}-counted")
            recorded: Counter[str] = Counter()
            for function in bench.dump("report")["functions"]:
                recorded[function["name"]] += function["calls"]
            common = expected.keys() & recorded.keys()
            wrong = sum(expected[name] != recorded[name] for name in common)
            errors.append(bool(wrong) or expected.total() != recorded.total())
            rows.append([workload.name, mode, f"{expected.total():,}", f"{recorded.total():,}",
                         f"{len(common)} of {len(expected)}", str(wrong)])
    print_table("Calls, against an independent counter in the same process:",
                ["Workload", "Mode", "Counted", "Recorded", "Functions that nm names alike",
                 "Wrong"], rows)
    return [Target("runs with a wrong count", sum(errors), 0, "")] if errors else []


def size(bench: Bench) -> list[Target]:
    rows = []
    traced = []
    for workload in bench.workloads:
        for mode in bench.chosen("auto", "trace"):
            bench.run(workload, mode, bench.rounds(workload))
            stored = bench.stored_bytes()
            events = bench.dump("info")["events"]
            rows.append([workload.name, mode, f"{events:,}", f"{stored:,}",
                         figure(stored / events)])
            if mode == "trace":
                traced.append(stored / events)
    print_table("Size of all of a run's files:",
                ["Workload", "Mode", "Events", "Bytes", "Bytes an event"], rows)
    return [Target("trace size, worst workload", max(traced), 0.25, " B/event")] if traced else []


def reader(bench: Bench) -> list[Target]:
    rows = []
    for workload in bench.workloads:
        for mode in bench.chosen("auto", "trace"):
            bench.run(workload, mode, bench.rounds(workload, SHORT))
            outcomes = (bench.time(["profrt-dump", *words.split()], {}, stdout=subprocess.DEVNULL)
                        for words in READER_COMMANDS)
            rows.append([workload.name, mode, f"{bench.dump('info')['events']:,}",
                         *(figure(outcome.seconds * 1e3) for outcome in outcomes)])
    print_table("Time that profrt-dump takes on shorter runs, in ms, timed once:",
                ["Workload", "Mode", "Events", *(words.split()[-1] for words in READER_COMMANDS)],
                rows)
    return []
