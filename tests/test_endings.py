"""Whatever ends a run, its calls are counted; and a run that has not ended reads too."""

import random
import struct
import time

import pytest

from harness.prefix import HANG_SECONDS, dump, finish


@pytest.mark.parametrize("seed", range(4))
def test_25_kills_at_random_moments_lose_no_call(playing, tmp_path, mode, seed):
    """Each thread counts its own calls in a shared file. It may die between the two counts."""
    choices = random.Random(f"{mode} {seed}")
    forever = 10**12
    scripts = [f"solve(step*{forever}(count=0 any(any)))",
               f"start(worker(flux*{forever}(count=1))) solve(step*{forever}(count=0))",
               f"start(thread*{forever}(flux*50(count=1))) step*{forever}(count=0 any)",
               f"step*{forever}(count=0 pause hidden resume begin=phase leaf*20 end)"]
    for kill in range(25):
        witness = tmp_path / "witness"
        witness.write_bytes(bytes(4096))
        with playing(f"witness=witness print=ready {scripts[seed]}", PROFRT_MODE=mode,
                     PROFRT_OUTPUT=f"trace-{kill}") as (process, trace):
            time.sleep(0.1 * choices.random() ** 3)
            process.kill()
            finish(process, 137)
        calls = trace.calls()
        for name, count in zip(["step", "flux"], struct.unpack_from("2q", witness.read_bytes())):
            assert count <= calls[name] <= count + 1, f"{name} in {trace.path}"


@pytest.mark.parametrize("ending, status", [("raise=9", 137), ("raise=11", 139), ("raise=15", 143),
                                            ("quit=3", 3)])
@pytest.mark.usefixtures("hook_way")
def test_an_unclean_end_is_reported_with_each_thread_s_last_stack(play, mode, ending, status):
    traced = play("start(worker(encode(post=0 await=1))) await=0 step*200000(flux)"
                  f" solve(step(flux({ending})))", status=status, PROFRT_MODE=mode)
    assert traced.tree() == "main(step*200000(flux*200000) solve(step(flux))) worker(encode)"
    assert not traced.info()["complete"]
    report = dump("report", traced.path)
    assert report.stderr
    assert shows_stack(report.stdout, "main", "solve", "step", "flux")
    assert shows_stack(report.stdout, "worker", "encode")


def shows_stack(report, *names):
    return any(all(name in line for name in names) for line in report.splitlines())


@pytest.mark.usefixtures("hook_way")
def test_a_killed_run_keeps_its_timeline(play):
    traced = play("leaf*300000 outer(raise=9)", status=137, PROFRT_MODE="trace")
    assert traced.info()["events"] == 2 * 300000 + 2


@pytest.mark.parametrize("script, status", [("outer(exit=4)", 4), ("thread(outer(exit=4))", 4),
                                            ("fork(leaf)", 0)])
@pytest.mark.usefixtures("hook_way")
def test_a_clean_end_leaves_only_trace_files(play, mode, script, status):
    traced = play(script, status=status, PROFRT_MODE=mode)
    assert traced.info()["complete"]
    assert {path.suffix for path in traced.files()} == {".trace"}
    assert dump("report", traced.path).stderr == ""


@pytest.mark.usefixtures("hook_way")
def test_a_hung_job_shows_where_it_stands_and_goes_on(playing, mode):
    with playing("step*200000 solve(output(wait)) after", PROFRT_MODE=mode) as (process, trace):
        assert trace.tree() == "main(step*200000 solve(output))"
        assert shows_stack(trace.text("report"), "main", "solve", "output")
        assert not trace.info()["complete"]
        finish(process)
    assert trace.tree() == "main(step*200000 solve(output) after)"
    assert trace.info()["complete"]


def test_a_busy_job_reads_and_its_counts_only_grow(playing, mode):
    script = f"start(thread*{10**9}(worker(leaf*1000))) step(flux) print=ready step*{10**12}(flux)"
    with playing(script, PROFRT_MODE=mode) as (_, trace):
        readings = [trace.paths() for _ in range(10)]
    for name in ("main;step", "worker;leaf"):
        counts = [paths[name] for paths in readings]
        assert counts == sorted(counts) and counts[0] < counts[-1]
    assert set().union(*readings) == {"main", "main;step", "main;step;flux", "worker",
                                      "worker;leaf"}


def test_a_copied_store_catches_up_by_itself(playing, mode):
    """As on a network file system."""
    with playing("step*200000 solve(wait)", PROFRT_MODE=mode,
                 PROFRT_STORE="copied") as (process, trace):
        deadline = time.monotonic() + HANG_SECONDS
        while not trace.calls()["solve"] and time.monotonic() < deadline:
            time.sleep(0.1)
        process.kill()
        finish(process, 137)
    assert trace.tree() == "main(step*200000 solve)"


def test_a_copied_store_is_whole_after_a_clean_end(play, mode):
    traced = play("step*200000 thread(worker) fork(leaf)", PROFRT_MODE=mode, PROFRT_STORE="copied")
    assert traced.tree() == "main(step*200000 leaf) worker"
    assert traced.info()["complete"]
