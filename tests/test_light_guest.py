"""Sampling does not change the program."""

from collections import Counter

import pytest

from harness.trace import MS
from test_cases import all_runs

SCENES = ["waits", "own_timers", "blocks_all", "resets_all", "execs", "small_stack",
          "alternate_stack", "finds_nothing", "sets_user", "exits_main", "bad_stacks"]


@pytest.mark.parametrize("is_rebuilt", [False, True])
@pytest.mark.parametrize("scene", SCENES)
def test_scene(build, run, scene, is_rebuilt):
    options = {} if is_rebuilt else {"instrument": "", "link": ""}
    program = build("light/undisturbed.c", "-pthread -Wl,-z,now", **options)
    traced = run(program, scene, PROFRT_MODE="light",
                 LD_PRELOAD=None if is_rebuilt else "libprofrt.so.0")
    assert traced.stderr == ""
    assert traced.stdout == ("flushed by exit\n" if scene == "exits_main" else "")
    # The scene proves nothing unless it was sampled.
    assert traced.functions()["waits" if scene == "waits" else "work"]["total_ns"] > 20 * MS


@pytest.mark.parametrize("mode", ["auto", "trace", "light"])
def test_only_light_mode_loads_libunwind(run, mode):
    traced = run("cat", "/proc/self/maps", PROFRT_MODE=mode, LD_PRELOAD="libprofrt.so.0")
    assert ("libunwind" in traced.stdout) == (mode == "light")


@pytest.mark.parametrize("case, way, arguments", all_runs())
def test_case(case, way, arguments, build, run, tmp_path):
    case.install(build, way, tmp_path)
    traced = run("./program", *arguments, status=int(case.stated("status")), PROFRT_MODE="light")
    assert traced.stdout.splitlines() == case.lines("output")
    assert traced.messages == []
    calls = Counter()
    for name, count in traced.calls().items():
        calls[case.bare(name)] += count
    expected = {name: int(count) for name, count in case.pairs("calls")}
    assert {name: calls[name] for name in expected} == expected
