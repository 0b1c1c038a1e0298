"""Bounds on disk and memory, and programs of great size."""

import pytest

from harness.prefix import finish
from harness.ways import MODES

NOISE = "any*6000000"


@pytest.fixture
def peak_size(playing):
    """Plays a script, and gives its trace and the most that its files were seen to take."""

    def watch(script, **settings):
        with playing(f"print=ready {script}", **settings) as (process, trace):
            sizes = [trace.size()]
            while process.poll() is None:
                sizes.append(trace.size())
            finish(process)
        return trace, max(*sizes, trace.size())

    return watch


@pytest.mark.parametrize("text, limit", [("200K", 200 << 10), ("0.5 MiB", 512 << 10),
                                         ("1mb", 1 << 20), ("1500000", 1500000)])
def test_in_trace_mode_the_timeline_stops_and_counting_goes_on(peak_size, text, limit):
    trace, peak = peak_size(f"mark=early {NOISE} after", PROFRT_MODE="trace", PROFRT_MAX_SIZE=text)
    assert limit / 4 < peak <= limit
    assert trace.calls().total() == 6000002
    assert trace.info()["events"] < 12000000
    assert "timeline" in trace.said("report")


@pytest.mark.parametrize("keep", [None, "last"])
def test_the_limit_holds_with_many_threads(peak_size, mode, keep):
    trace, peak = peak_size("start*8(worker(any*500000)) join thread*300(worker(each))",
                            PROFRT_MODE=mode, PROFRT_MAX_SIZE="1M", PROFRT_KEEP=keep)
    assert peak <= 1 << 20
    assert trace.calls().total() == 1 + 8 * 500001 + 300 * 11


def test_in_auto_mode_the_timeline_coarsens_and_covers_the_whole_run(peak_size):
    work = "any*20000(repeat*5000)"
    trace, peak = peak_size(f"setup({work}) solve({work}) step({work}) output({work} sleep=20)",
                            PROFRT_MAX_SIZE="200K")
    assert peak <= 200 << 10
    assert trace.calls().total() == 80005
    timeline = trace.text("replay")
    assert [name for name in ("setup", "solve", "step", "output") if name not in timeline] == []


@pytest.mark.parametrize("ending, status", [("", 0), ("raise=9", 137)])
def test_keep_last_keeps_the_newest_part(play, ending, status):
    traced = play(f"mark=earliest solve({NOISE} mark=latest {ending})", status=status,
                  PROFRT_MODE="trace", PROFRT_MAX_SIZE="300K", PROFRT_KEEP="last")
    assert traced.size() <= 300 << 10
    assert traced.calls().total() == 6000002
    assert traced.info()["events"] > 10000
    timeline = traced.text("replay")
    assert "latest" in timeline and "solve" in timeline and "earliest" not in timeline


def test_keep_last_loses_nothing_of_a_run_that_fits(play):
    assert play("any*300000", PROFRT_MODE="trace", PROFRT_KEEP="last").info()["events"] == 600002


def test_marks_and_names_cannot_pass_the_limit(peak_size, mode):
    names = " ".join(f"begin=region-{index}-{index ** 7 % 10**15} end" for index in range(2000))
    trace, peak = peak_size(f"repeat*300000(mark=moment counter=size leaf) {names}",
                            PROFRT_MODE=mode, PROFRT_MAX_SIZE="200K")
    assert peak <= 200 << 10
    assert trace.calls()["leaf"] == 300000


def test_1000_live_threads(play, mode):
    traced = play("start*1000(worker(leaf*200 post=0 await=1 after)) await=0*1000 post=1*1000 join",
                  PROFRT_MODE=mode)
    assert traced.tree() == "main worker*1000(leaf*200000 after*1000)"


def test_1000_threads_that_all_store_at_once(play, mode):
    traced = play("start*1000(worker(await=1 leaf*6000)) post=1*1000 join", PROFRT_MODE=mode)
    assert traced.tree() == "main worker*1000(leaf*6000000)"


def test_regions_that_are_never_ended_stop_nesting(play, mode):
    traced = play("repeat*300000(begin=open leaf) end*300000 after", PROFRT_MODE=mode)
    assert +traced.calls() == {"main": 1, "open": 300000, "leaf": 300000, "after": 1}
    assert traced.paths()["main;after"] == 1
    assert max(path.count("open") for path in traced.paths()) == 257
    assert len(traced.messages) == 1 and "prof_region_end" in traced.messages[0]


def test_past_the_tree_s_limit_paths_merge_and_counts_stay_exact(play):
    traced = play("each(each(each(each(each(each(each)))))) after")
    assert +traced.calls() == {"main": 1, "after": 1, **dict.fromkeys("abcdefghij", 1111111)}
    assert "merge" in traced.said("report")


def test_100000_functions(build, run, tmp_path):
    names = [f"function_{index}" for index in range(100000)]
    source = tmp_path / "functions.c"
    source.write_text("".join(f"void {name}(void) {{}}\n" for name in names)
                      + f"void (*const all[])(void) = {{{','.join(names)}}};\n"
                      + "int main(void) { for (int i = 0; i < 300000; i++) all[i % 100000](); }\n")
    for mode in MODES:
        traced = run(build(source, "-O0 -g0", "clang"), PROFRT_MODE=mode)
        assert traced.calls() == {"main": 1, **dict.fromkeys(names, 3)}


def peak_kibibytes(play, script, **settings):
    status = play(f"{script} shell='grep VmHWM /proc/$PPID/status'", **settings).stdout
    return int(status.split()[1])


@pytest.mark.parametrize("script, times", [("any*{}", 2000000), ("thread*{}(worker(each))", 300)])
def test_memory_is_flat_over_time(play, mode, script, times):
    untraced = peak_kibibytes(play, script.format(times), PROFRT_MODE="off")
    short = peak_kibibytes(play, script.format(times), PROFRT_MODE=mode)
    long = peak_kibibytes(play, script.format(10 * times), PROFRT_MODE=mode)
    assert long <= untraced + (10 << 10)
    assert long <= short + (2 << 10)
