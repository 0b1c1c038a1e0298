"""How much slower each variant makes the workloads."""

from dataclasses import dataclass
from statistics import geometric_mean, mean

from catalog import VARIANTS, Workload
from measuring import SHORT, Bench
from tables import Target, figure, print_table

Times = dict[str, float]
Ratio = tuple[str, str]


@dataclass(frozen=True)
class Comparison:
    """A section that times some variants side by side."""

    title: str
    variants: tuple[str, ...]
    limits: dict[Ratio, float]
    at_least: bool = False
    length: float = 1
    kinds: tuple[str, ...] = ("synthetic", "real")
    share_of_floor: bool = False
    is_long: bool = False

    def __call__(self, bench: Bench) -> list[Target]:
        names = bench.chosen(*self.variants)
        workloads = [workload for workload in bench.workloads if workload.kind in self.kinds]
        if not names or not workloads:
            return []
        slowdowns = [(name, VARIANTS[name].baseline) for name in names]
        limits = {ratio: limit for ratio, limit in self.limits.items()
                  if ratio in slowdowns or set(ratio) <= set(names)}
        others = [ratio for ratio in limits if ratio not in slowdowns]
        ratios = slowdowns + others
        times = {workload.name: self.measure(bench, workload, ratios) for workload in workloads}
        columns = {ratio: [quotient(row, ratio) for row in times.values()] for ratio in ratios}
        means = {ratio: geometric_mean(known) for ratio, column in columns.items()
                 if (known := list(filter(None, column)))}
        baseline = VARIANTS[self.variants[0]].baseline
        rows = [[name, figure(row[baseline] * 1e3), *(figure(quotient(row, r)) for r in ratios)]
                for name, row in times.items()]
        rows.append(["geometric mean", "", *(figure(means.get(ratio)) for ratio in ratios)])
        print_table(self.title, ["Workload", f"{baseline}, ms", *names, *map(" / ".join, others)],
                    rows)
        label = "" if "real" in self.kinds else f", {self.kinds[0]} code"
        targets = [Target(" / ".join(ratio) + label, means[ratio], limit, at_least=self.at_least)
                   for ratio, limit in limits.items()]
        if self.share_of_floor and {"cc-auto", "cc-floor"} <= set(names):
            share = (mean(row["cc-auto"] / row["plain"] - 1 for row in times.values())
                     / mean(row["cc-floor"] / row["plain"] - 1 for row in times.values()))
            targets.append(Target("time that cc-auto adds / time that cc-floor adds", share, 0.25))
        return targets

    def measure(self, bench: Bench, workload: Workload, ratios: list[Ratio]) -> Times:
        needed = dict.fromkeys(name for ratio in ratios for name in ratio)
        needed.update({VARIANTS[self.variants[0]].baseline: None})
        names = [name for name in needed if workload.suffix in VARIANTS[name].compilers]
        rounds = bench.rounds(workload, workload.longer if self.is_long else self.length)
        return bench.fastest(names, lambda name: bench.run(workload, name, rounds))


def quotient(times: Times, ratio: Ratio) -> float | None:
    return times[ratio[0]] / times[ratio[1]] if ratio[0] in times else None


wrapper = Comparison(
    "Slowdown against the plain build, with profrt-cc:",
    ("cc-auto", "cc-light", "cc-paused", "cc-excluded", "cc-floor", "cc-trace", "cc-no-plugin",
     "cc-clang"),
    {("cc-auto", "plain"): 1.3, ("cc-light", "plain"): 1.1, ("cc-paused", "plain"): 1.02,
     ("cc-excluded", "plain"): 1.02, ("cc-trace", "cc-floor"): 1.25},
    is_long=True, kinds=("real",), share_of_floor=True)

array = Comparison(
    "Slowdown of an array code:", ("cc-auto", "cc-trace", "auto"), {("cc-auto", "plain"): 1.02},
    is_long=True, kinds=("array",))

speed = Comparison(
    "Slowdown against the plain build, with the shared library:",
    ("empty", "auto", "paused", "floor", "floor-linked", "trace"),
    {("auto", "empty"): 1.2, ("paused", "empty"): 1.1, ("trace", "floor"): 1.25})

static = Comparison(
    "Slowdown against the plain build, all linked with -static:",
    ("empty-static", "auto-static", "trace-static"), {})

peers = Comparison(
    "Slowdown beside other tracers, on shorter runs. uftrace-pg and xray see calls after inlining "
    "only, and xray is against clang's plain build:",
    ("cc-auto", "cc-trace", "auto", "trace", "uftrace", "uftrace-pg", "xray"),
    {("uftrace", "trace"): 4}, at_least=True, length=SHORT)
