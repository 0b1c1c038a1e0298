"""What the kernel allows only a process with one thread works beside the runtime's thread."""

import pytest

from harness.prefix import finish, prefix, started
from harness.trace import MS, Trace

SOURCE = "namespaces.c"
WAYS = ["user", "pid", "join", "invalid", "threaded"]


@pytest.mark.parametrize("link", ["-lprofrt", "-static -lprofrt"])
@pytest.mark.parametrize("change", WAYS)
def test_the_call_ends_as_it_would_and_the_trace_goes_on(build, run, link, change):
    traced = run(build(SOURCE, "-pthread", link=link), change, PROFRT_MODE="trace")
    info = traced.info()
    assert traced.messages == [] and info["complete"] and info["lost_events"] == 0
    assert traced.tree() == "main(after*1000000 before*1000000)"


def test_a_reader_still_knows_that_it_runs(build, tmp_path):
    with started([build(SOURCE, "-pthread"), "user", "wait"], tmp_path) as process:
        assert process.stdout.readline()
        [described] = Trace(tmp_path / "profrt.out").info()["processes"]
        assert described["state"] == "running"
        finish(process)


@pytest.mark.parametrize("change", ["user", "join"])
def test_light_mode_goes_on_sampling(build, run, change):
    traced = run(build(SOURCE, "-pthread", instrument="", link=""), change, PROFRT_MODE="light",
                 LD_PRELOAD=prefix() / "lib/libprofrt.so.0")
    slept = sum(ns for path, ns in traced.paths(weight="time").items() if "nanosleep" in path)
    assert traced.messages == [] and slept > 20 * MS


@pytest.mark.parametrize("settings", [{"PROFRT_MODE": "off"}, {"PROFRT_EXCLUDE": "*"}])
def test_beside_a_thread_that_turns_hooks_off(trace, settings):
    assert trace(SOURCE, "user", flags="-pthread", way="wrapper-gcc", **settings).messages == []
