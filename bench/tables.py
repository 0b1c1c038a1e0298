"""Markdown tables, and the targets that figures are held to."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    what: str
    measured: float
    limit: float
    unit: str = "x"
    at_least: bool = False

    def is_met(self) -> bool:
        return self.measured >= self.limit if self.at_least else self.measured <= self.limit


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    print(f"\n{title}\n")
    for row in [header, ["-" * width for width in widths], *rows]:
        cells = (cell.ljust(width) for cell, width in zip(row, widths))
        print(f"| {' | '.join(cells)} |", flush=True)


def print_targets(targets: Sequence[Target]) -> None:
    print_table("Targets:", ["What", "Measured", "Target", "Verdict"], [
        [target.what, figure(target.measured) + target.unit,
         f"at {'least' if target.at_least else 'most'} {target.limit:g}{target.unit}",
         "met" if target.is_met() else "MISSED"]
        for target in targets])
