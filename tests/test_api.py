"""The API other than pausing and filtering, and all of it from each language."""

import pytest

from harness.trace import MS


@pytest.mark.parametrize("source, way, tree", [
    ("api.cpp", "gcc", "main(phase(kept) kept)"),
    ("api.cpp", "clang", "main(phase(kept) kept)"),
    ("api.cpp", "static", "main(phase(kept) kept)"),
    ("api.cpp", "wrapper-gcc", "main(phase(kept) kept)"),
    ("api.cpp", "wrapper-clang", "main(phase(kept) kept)"),
    ("api.cpp", "wrapper-no-plugin", "main(phase(kept) kept)"),
    ("api_module.f90", "gcc", "phase(kept) kept"),
    ("api_module.f90", "static", "phase(kept) kept"),
    ("api_module.f90", "wrapper-gcc", "phase(kept) kept"),
    ("api_fixed.f", "gcc", "phase(kept) kept"),
    ("api_fixed.f", "static", "phase(kept) kept"),
])
def test_every_call_from_every_language(trace, source, way, tree):
    # Hooks after inlining do not keep an optimiser from dropping the empty subroutines.
    traced = trace(source, way=way, flags="-O0" if way.startswith("wrapper") else "")
    fortran_program = [] if source.endswith(".cpp") else ["--exclude", "main,MAIN__,driver"]
    assert traced.tree(*fortran_program) == tree
    assert "phase" in traced.functions()
    timeline = traced.text("replay")
    assert [text for text in ("the thread", "the mark", "the counter", "1234.5")
            if text not in timeline] == []
    assert len(traced.messages) == 1 and "frobnicate" in traced.messages[0]


@pytest.mark.parametrize("script, tree", [
    pytest.param("outer(begin=phase leaf end) after", "main(outer(phase(leaf)) after)", id="plain"),
    pytest.param("begin=one begin=two leaf end leaf end", "main(one(two(leaf) leaf))", id="nested"),
    pytest.param("begin=one end begin=two end begin=one end", "main(one*2 two)", id="by text"),
    pytest.param("outer(end leaf) end after", "main(outer(leaf) after)", id="a stray end"),
    pytest.param("begin=phase leaf", "main(phase(leaf))", id="never ended"),
    pytest.param("repeat*200000(begin=phase leaf end) after",
                 "main(phase*200000(leaf*200000) after)", id="hot"),
    pytest.param("begin=phase thread(end worker) leaf end",
                 "main(phase(leaf)) worker", id="of one thread"),
    pytest.param("pause begin=phase resume leaf end after",
                 "main(phase*0(leaf) after)", id="begun while paused"),
    pytest.param("begin=phase pause end resume after", "main(phase after)", id="ended in a pause"),
])
@pytest.mark.usefixtures("hook_way")
def test_regions(play, mode, script, tree):
    assert play(script, PROFRT_MODE=mode).tree() == tree


@pytest.mark.parametrize("times", [1, 50000])
@pytest.mark.usefixtures("hook_way")
def test_a_region_begins_in_one_function_and_ends_in_another(play, mode, times):
    traced = play(f"repeat*{times}(setup(begin=phase) leaf output(end) after)", PROFRT_MODE=mode)
    paths = traced.paths()
    assert paths["main;phase;leaf"] == paths["main;after"] == times
    assert traced.calls() == {"main": 1, **dict.fromkeys(
        ["setup", "phase", "leaf", "output", "after"], times)}


def test_a_region_needs_no_instrumentation(build, run, way):
    traced = run(build("player.c", way=way, instrument=""), "begin=one begin=two sleep=20 end end")
    assert traced.tree() == "one(two)"
    assert traced.functions()["one"]["total_ns"] >= 19 * MS
    assert traced.messages == []


def test_a_region_name_stays_text(play):
    name = 'größe "x", 100% \\n <b>'
    assert play(f"begin='{name}' end").calls()[name] == 1


def test_a_null_name_is_an_empty_one(play):
    assert play("name mark counter begin leaf end after").paths()["main;after"] == 1


def test_the_last_thread_name_holds_cut_to_128_bytes(play):
    timeline = play(f"name=discarded leaf name={'x' * 128}yz leaf").text("replay")
    assert "x" * 128 in timeline
    assert "xy" not in timeline and "discarded" not in timeline


def test_marks_in_a_pause_are_not_recorded(play, mode):
    timeline = play("pause mark=unseen resume mark=visible", PROFRT_MODE=mode).text("replay")
    assert "visible" in timeline and "unseen" not in timeline


@pytest.mark.usefixtures("hook_way")
def test_detach_is_for_good_and_completes_the_trace(play, mode):
    traced = play("start(worker(post=0 await=1 hidden)) await=0 outer(before detach hidden) resume"
                  " thread_resume post=1 join hidden*200000 thread(hidden) fork(hidden) detach"
                  " begin=late end flush print=alive raise=9", status=137, PROFRT_MODE=mode)
    assert traced.stdout == "alive\n"
    assert traced.tree() == "main(outer(before)) worker"
    assert traced.info()["complete"]


@pytest.mark.usefixtures("hook_way")
def test_detach_while_other_threads_are_hot(play, mode):
    worker = "start(worker(leaf post=0 leaf*3000000))"
    traced = play(f"{worker} {worker} await=0*2 detach join", PROFRT_MODE=mode)
    assert set(traced.paths()) == {"main", "worker", "worker;leaf"}
    assert traced.info()["complete"]


@pytest.mark.parametrize("store", ["mapped", "copied"])
@pytest.mark.usefixtures("hook_way")
def test_flush_stores_all_so_far(play, mode, store):
    traced = play("thread(worker) start(step*5 post=0 await=1) await=0 leaf*200000 flush raise=9",
                  status=137, PROFRT_MODE=mode, PROFRT_STORE=store)
    assert traced.tree() == "main(leaf*200000) worker step*5"


EVERY_CALL = ("pause resume thread_pause thread_resume filter='exclude leaf' leaf begin=phase end"
              " mark=moment counter=size name=first flush detach pause flush")


@pytest.mark.parametrize("output", ["trace", "/dev/null/trace"])
@pytest.mark.usefixtures("hook_way")
def test_every_call_keeps_errno(play, output):
    assert play(f"keeps_errno({EVERY_CALL})", PROFRT_OUTPUT=output).stdout == "0\n"


def test_mode_off_does_nothing(play, way, tmp_path):
    traced = play(EVERY_CALL, way=way, PROFRT_MODE="off")
    assert (traced.stdout, traced.stderr) == ("0\n", "")
    assert list(tmp_path.iterdir()) == []
