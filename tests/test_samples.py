"""Traces that samples/record made with earlier releases still read, with the same contents."""

import json

import pytest

from harness.prefix import TESTS
from harness.trace import Trace

LETTERS = " ".join(f"{letter}*300000" for letter in "abcdefghij")


def numbers(report):
    return {row["name"]: (row["calls"], row["self_ns"], row["total_ns"])
            for row in report["functions"]}


@pytest.mark.parametrize("sample, suffixes, complete, tree, on_timeline", [
    ("v1/clean", {".trace"}, True,
     "main(setup phase(step*300000(flux*300000)) solve*0(leaf) after) worker(leaf*3)",
     ["first", "moment", "size", "1234.5", "after"]),
    ("v1/killed", {".trace", ".live"}, False, "main(leaf*100000 solve(step)) worker(encode)",
     ["step", "encode"]),
    ("v1/ring", {".trace", ".ring"}, True, f"main(solve({LETTERS}))", ["latest"]),
], ids=["v1/clean", "v1/killed", "v1/ring"])
def test_a_sample_reads_as_when_it_was_recorded(sample, suffixes, complete, tree, on_timeline):
    trace = Trace(TESTS / "samples" / sample)
    report, info = (json.loads((TESTS / "samples" / f"{sample}-{command}.json").read_text())
                    for command in ("report", "info"))
    assert {path.suffix for path in trace.files()} == suffixes
    assert trace.tree() == tree
    assert numbers(trace.json("report")) == numbers(report)
    assert [trace.info()[key] for key in ("events", "lost_events", "complete")] == [
        info["events"], info["lost_events"], complete]
    timeline = trace.text("replay")
    assert [text for text in on_timeline if text not in timeline] == []
