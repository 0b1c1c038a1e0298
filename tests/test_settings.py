"""The PROFRT_* variables, good and bad, and what a run says."""

import re
import shlex

import pytest

from harness.prefix import dump
from harness.trace import MS, Trace


def test_with_no_settings_profrt_dump_finds_the_newest_run(play, tmp_path):
    play("before", PROFRT_OUTPUT=None)
    play("after", PROFRT_OUTPUT=None)
    report = dump(folder=tmp_path).stdout
    assert "after" in report and "before" not in report


def test_runs_never_overwrite_or_mix(play, tmp_path):
    play("", PROFRT_MODE="off", PROFRT_OUTPUT="out", under=[
        "sh", "-c", 'unset PROFRT_MODE; for n in 1 2 3 4 5 6 7 8; do "$0" "leaf*$n" & done; wait'])
    runs = [Trace(path).calls() for path in (tmp_path / "out").iterdir() if path.is_dir()]
    assert sorted(calls["leaf"] for calls in runs) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_child_processes_share_their_parent_s_run(play, build):
    traced = play(f"fork(before) shell='cd / && {build('player.c')} leaf' exec=after")
    assert traced.tree() == "main*3(before leaf after)"
    assert len([path for path in traced.path.iterdir() if path.is_dir()]) == 1


def test_a_child_with_an_output_folder_of_its_own_goes_there(play, build, tmp_path):
    traced = play(f"shell='PROFRT_OUTPUT=other {build('player.c')} leaf' after")
    assert traced.tree() == "main(after)"
    assert Trace(tmp_path / "other").tree() == "main(leaf)"


@pytest.mark.parametrize("output", ["deep/er/folder", "with space/größe", "slash/"])
def test_the_output_folder_is_made(play, output):
    assert play("leaf", PROFRT_OUTPUT=output).tree() == "main(leaf)"


def test_an_empty_value_is_no_value(play):
    names = "OUTPUT MODE INCLUDE EXCLUDE PRUNE FOCUS MAX_DEPTH FILTER_FILE START_PAUSED MAX_SIZE"
    traced = play("leaf", **{f"PROFRT_{name}": "" for name in names.split()})
    assert traced.tree() == "main(leaf)"
    assert traced.messages == []


@pytest.mark.parametrize("value, tree", [
    *((value, "main*0(after)") for value in ["1", "true", "YES", "On", " on\r"]),
    *((value, "main(before after)") for value in ["0", "False", "no", "OFF"]),
])
def test_switches(play, value, tree):
    traced = play("before resume after", PROFRT_START_PAUSED=value)
    assert traced.tree() == tree
    assert traced.messages == []


@pytest.mark.parametrize("value", ["trace", "TRACE", " Trace \r"])
def test_words_take_any_case_and_stray_blanks(play, value):
    assert play("leaf*300000", PROFRT_MODE=value).info()["events"] == 600002


@pytest.mark.parametrize("name, value", [
    ("MODE", "tarce"), ("MODE", "two\nlines"), ("START_PAUSED", "maybe"), ("QUIET", "2"),
    ("MAX_DEPTH", "-1"), ("MAX_DEPTH", "3x"), ("MAX_DEPTH", "9" * 30),
    ("MAX_SIZE", "lots"), ("MAX_SIZE", "-5M"), ("MAX_SIZE", "5Q"), ("MAX_SIZE", "9" * 30 + "G"),
    ("MAX_SIZE", "100"), ("KEEP", "middle"), ("STORE", "tape"), ("CLOCK", "sundial"),
    ("FILTER_FILE", "absent"), ("FILTER_FILE", "/"), ("MODE", "x" * 10000),
], ids=lambda text: text[:12])
def test_a_bad_value_gets_one_line_and_the_program_is_traced(play, name, value):
    traced = play("outer(leaf) print=done", **{f"PROFRT_{name}": value})
    assert traced.stdout == "done\n"
    assert traced.tree() == "main(outer(leaf))"
    assert traced.stderr.splitlines() == traced.messages
    [message] = traced.messages
    assert f"PROFRT_{name}" in message


@pytest.mark.parametrize("wrong, right", [
    ("PROFRT_EXLUDE", "PROFRT_EXCLUDE"), ("PROFRT_MAXDEPTH", "PROFRT_MAX_DEPTH"),
    ("PROFRT_OUPUT", "PROFRT_OUTPUT"), ("PROFRT_mode", "PROFRT_MODE"),
])
def test_a_misspelt_name_gets_one_line_with_the_right_one(play, wrong, right):
    traced = play("leaf", **{wrong: "leaf"})
    assert traced.tree() == "main(leaf)"
    [message] = traced.messages
    assert wrong in message and right in message


def test_a_warning_is_not_repeated_by_forked_children(play):
    assert len(play("fork*3(leaf)", PROFRT_MODE="tarce").messages) == 1


@pytest.mark.parametrize("clock", ["auto", "counter", "system"])
def test_every_clock_tells_the_time(play, mode, clock):
    traced = play("slow(sleep=50)", PROFRT_CLOCK=clock, PROFRT_MODE=mode)
    assert 49 * MS <= traced.functions()["slow"]["total_ns"] <= traced.elapsed_ns


def test_off_a_terminal_a_good_run_is_silent(play):
    assert play("leaf").stderr == ""


@pytest.mark.parametrize("quiet, lines", [(None, 1), ("1", 0)])
def test_on_a_terminal_one_closing_line_says_where_the_trace_is(build, run, quiet, lines):
    program = shlex.join([str(build("player.c")), "fork*2(leaf)"])
    shown = run("script", "-qec", program, "/dev/null", PROFRT_OUTPUT="some-folder",
                PROFRT_QUIET=quiet).stdout.splitlines()
    assert [bool(re.match("profrt: .*some-folder", line)) for line in shown] == [True] * lines


def test_a_message_to_a_closed_pipe_does_not_kill_the_program(play):
    traced = play("leaf print=done", PROFRT_MODE="tarce", under=[
        "bash", "-c", 'exec 2> >(:); wait $!; exec "$@"', "bash"])
    assert traced.stdout == "done\n"


@pytest.mark.parametrize("instrument, settings, cause", [
    ("", {}, "instrument"),
    (None, {"PROFRT_START_PAUSED": 1}, "resume"),
    (None, {"PROFRT_EXCLUDE": "*"}, "filter"),
])
def test_an_empty_result_explains_itself(build, run, instrument, settings, cause):
    traced = run(build("calls.c", instrument=instrument), **settings)
    assert traced.calls() == {}
    assert cause in traced.said("report")
