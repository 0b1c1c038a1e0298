"""Pausing and resuming: paths stay true, and paused time is in no total."""

import pytest

from harness.trace import MS


def test_a_paused_call_is_not_recorded(trace, way):
    assert trace("pause.c", way=way).tree() == "main(before after)"


@pytest.mark.parametrize("script, tree", [
    pytest.param("outer(inner(before pause hidden resume after))",
                 "main(outer(inner(before after)))", id="at depth"),
    pytest.param("pause outer(inner(resume leaf) leaf) after",
                 "main(outer*0(inner*0(leaf) leaf) after)", id="resumed deeper"),
    pytest.param("outer(inner(pause)) hidden resume after",
                 "main(outer(inner) after)", id="resumed higher"),
    pytest.param("outer(inner(pause)) solve(step(resume leaf))",
                 "main(outer(inner) solve*0(step*0(leaf)))", id="resumed in another branch"),
    pytest.param("outer(pause) outer(resume leaf)", "main(outer(leaf))", id="in a later call"),
    pytest.param("a(pause a(a(resume leaf)) leaf)", "main(a(a*0(a*0(leaf)) leaf))", id="recursion"),
    pytest.param("pause pause resume after", "main(after)", id="pauses do not nest"),
    pytest.param("resume resume before pause hidden", "main(before)", id="resumes do not nest"),
    pytest.param("pause catch(outer(inner(throw))) solve(resume leaf)",
                 "main(solve*0(leaf))", id="longjmp while paused"),
    pytest.param("step*200000(flux) pause step*200000(flux) resume step*5(flux)",
                 "main(step*200005(flux*200005))", id="hot functions"),
    pytest.param("step*50000(flux pause output(encode) resume flux)",
                 "main(step*50000(flux*100000))", id="at every time step"),
    pytest.param("pause step*50000(resume flux pause output)",
                 "main(step*0(flux*50000))", id="a window in every time step"),
    pytest.param("thread(pause) hidden thread(resume) after",
                 "main(after)", id="from another thread"),
    pytest.param("pause thread(worker(hidden resume leaf)) after",
                 "main(after) worker*0(leaf)", id="a thread that starts paused"),
    pytest.param("start(worker(before post=0 await=1 hidden inner(post=0 await=1 after)))"
                 " await=0 pause post=1 await=0 resume post=1 join",
                 "main worker(before inner*0(after))", id="another thread at depth"),
    pytest.param("thread_pause hidden thread(worker) outer(thread_resume leaf)",
                 "main(outer*0(leaf)) worker", id="one thread only"),
    pytest.param("thread_pause pause resume hidden thread_resume after",
                 "main(after)", id="resume leaves a thread's pause"),
    pytest.param("pause thread_pause thread_resume hidden resume after",
                 "main(after)", id="a thread's resume leaves the pause"),
    pytest.param("thread(thread_pause hidden) thread(worker)",
                 "main worker", id="a thread's pause ends with it"),
    pytest.param("pause fork(hidden resume leaf) hidden", "main(leaf)", id="a child inherits it"),
])
@pytest.mark.usefixtures("hook_way")
def test_paths_are_true(play, mode, script, tree):
    assert play(script, PROFRT_MODE=mode).tree() == tree


@pytest.mark.usefixtures("hook_way")
def test_start_paused_skips_the_set_up(play, mode):
    traced = play("setup*200000 solve(resume step*3)", PROFRT_START_PAUSED=1, PROFRT_MODE=mode)
    assert traced.tree() == "main*0(solve*0(step*3))"


def test_start_paused_does_not_undo_a_resume_after_fork(play):
    assert play("resume fork(leaf)", PROFRT_START_PAUSED=1).tree() == "main*0(leaf)"


@pytest.mark.usefixtures("hook_way")
def test_threads_that_race_with_pauses_keep_true_paths(play, mode):
    worker = "start(worker(step*300000(flux) await=0 after))"
    traced = play(f"{worker} {worker} repeat*20000(pause resume) post=0*2 join", PROFRT_MODE=mode)
    assert set(traced.paths()) <= {"main", "worker", "worker;step", "worker;step;flux",
                                   "worker;after"}
    assert traced.paths()["worker;after"] == 2


@pytest.mark.parametrize("way", ["gcc", "static", "wrapper-gcc", "wrapper-no-plugin"])
def test_pauses_inside_an_openmp_region(trace, way, mode):
    traced = trace("parallel_pause.f90", flags="-fopenmp", way=way, PROFRT_MODE=mode)
    calls = traced.calls()
    assert traced.stdout == "done\n"
    assert [calls[f"stepping::{name}"] for name in ("time_step", "cell", "hidden")] == [200, 400, 0]


@pytest.mark.parametrize("script", [
    pytest.param("outer(sleep=20 pause sleep=200 resume)", id="around a sleep"),
    pytest.param("outer(sleep=20 thread_pause sleep=200 thread_resume)", id="of one thread"),
    pytest.param("outer(sleep=20 thread(pause sleep=200 resume))", id="slept through"),
    pytest.param("outer(sleep=20 thread(repeat*4(pause sleep=50 resume)))", id="several"),
    pytest.param("outer(sleep=20 pause) sleep=200", id="to the end"),
    pytest.param("pause outer(sleep=200 resume sleep=20)", id="entered while paused"),
    pytest.param("outer*200000 outer(sleep=20 pause sleep=200 resume)", id="in a hot function"),
    pytest.param("outer(sleep=20 pause thread_pause sleep=100 resume sleep=100 thread_resume)",
                 id="both kinds"),
])
@pytest.mark.usefixtures("hook_way")
def test_paused_time_is_in_no_total(play, mode, script):
    traced = play(script, PROFRT_MODE=mode)
    functions = traced.functions()
    assert 15 * MS <= functions["outer"]["total_ns"] <= functions["main"]["total_ns"]
    assert functions["main"]["total_ns"] <= traced.elapsed_ns - 200 * MS
