"""How much slower each variant makes the workloads."""

from dataclasses import dataclass
from statistics import geometric_mean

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

    def __call__(self, bench: Bench) -> list[Target]:
        names = bench.chosen(*self.variants)
        if not names:
            return []
        limits = {ratio: limit for ratio, limit in self.limits.items() if set(ratio) <= set(names)}
        ratios = [(name, VARIANTS[name].baseline) for name in names] + list(limits)
        times = {workload.name: self.measure(bench, workload, ratios)
                 for workload in bench.workloads}
        columns = {ratio: [quotient(row, ratio) for row in times.values()] for ratio in ratios}
        means = {ratio: geometric_mean(known) for ratio, column in columns.items()
                 if (known := list(filter(None, column)))}
        baseline = VARIANTS[self.variants[0]].baseline
        rows = [[name, figure(row[baseline] * 1e3), *(figure(quotient(row, r)) for r in ratios)]
                for name, row in times.items()]
        rows.append(["geometric mean", "", *(figure(means.get(ratio)) for ratio in ratios)])
        print_table(self.title, ["Workload", f"{baseline}, ms", *names, *map(" / ".join, limits)],
                    rows)
        return [Target(" / ".join(ratio), means[ratio], limit, at_least=self.at_least)
                for ratio, limit in limits.items()]

    def measure(self, bench: Bench, workload: Workload, ratios: list[Ratio]) -> Times:
        needed = dict.fromkeys(name for ratio in ratios for name in ratio)
        needed.update({VARIANTS[self.variants[0]].baseline: None})
        names = [name for name in needed if workload.suffix in VARIANTS[name].compilers]
        rounds = bench.rounds(workload, self.length)
        return bench.fastest(names, lambda name: bench.run(workload, name, rounds))


def quotient(times: Times, ratio: Ratio) -> float | None:
    return times[ratio[0]] / times[ratio[1]] if ratio[0] in times else None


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
    ("auto", "trace", "uftrace", "uftrace-pg", "xray"),
    {("uftrace", "trace"): 4}, at_least=True, length=SHORT)
