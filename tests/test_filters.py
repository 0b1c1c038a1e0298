"""Filters at run time: from the environment, from a file and from prof_filter()."""

import errno

import pytest

from harness.trace import MS

SCRIPT = "setup(tiny_add) solve(step*2(flux(tiny_add tiny_mul)) output(encode(leaf)))"
WHOLE = "main(setup(tiny_add) solve(step*2(flux*2(tiny_add*2 tiny_mul*2)) output(encode(leaf))))"

FILTERS = [
    ({"exclude": "tiny_*"}, "main(setup solve(step*2(flux*2) output(encode(leaf))))"),
    ({"exclude": "s*, tiny_???,output"}, "main(flux*2 encode(leaf))"),
    ({"include": "solve,tiny_add"}, "tiny_add solve(tiny_add*2)"),
    ({"include": "s*", "exclude": "step"}, "setup solve"),
    ({"prune": "step,output"}, "main(setup(tiny_add) solve)"),
    ({"focus": "flux,encode"}, "flux*2(tiny_add*2 tiny_mul*2) encode(leaf)"),
    ({"focus": "solve", "prune": "flux", "exclude": "encode"}, "solve(step*2 output(leaf))"),
    ({"max-depth": "2"}, "main(setup solve)"),
    ({"max-depth": "2", "exclude": "solve"}, "main(setup step*2 output)"),
]


@pytest.mark.parametrize("rules, tree", FILTERS, ids=str)
@pytest.mark.usefixtures("hook_way")
def test_rules_from_the_environment(play, mode, rules, tree):
    settings = {f"PROFRT_{kind.upper().replace('-', '_')}": text for kind, text in rules.items()}
    traced = play(SCRIPT, PROFRT_MODE=mode, **settings)
    assert traced.tree() == tree
    assert traced.messages == []


@pytest.mark.parametrize("rules, tree", FILTERS, ids=str)
def test_rules_from_a_file_as_people_type_it(play, tmp_path, rules, tree):
    lines = [f"  {kind.capitalize()}\t{text} \r\n" for kind, text in rules.items()]
    (tmp_path / "rules").write_text("".join(["# what to keep\r\n\r\n", *lines]))
    traced = play(SCRIPT, PROFRT_FILTER_FILE="rules")
    assert traced.tree() == tree
    assert traced.messages == []


@pytest.mark.usefixtures("hook_way")
def test_hot_functions_are_filtered_too(play, mode):
    traced = play("step*100000(tiny_add(leaf) output(encode))", PROFRT_MODE=mode,
                  PROFRT_EXCLUDE="tiny_*", PROFRT_PRUNE="output")
    assert traced.tree() == "main(step*100000(leaf*100000))"


@pytest.mark.usefixtures("hook_way")
def test_a_longjmp_leaves_a_pruned_function(play):
    traced = play("catch(output(encode(throw))) after", PROFRT_PRUNE="output")
    assert traced.tree() == "main(after)"


@pytest.mark.usefixtures("hook_way")
def test_focus_holds_across_a_pause(play):
    traced = play("pause solve(step(resume leaf)) after", PROFRT_FOCUS="solve")
    assert traced.tree() == "solve*0(step*0(leaf))"


@pytest.mark.parametrize("setting", ["PROFRT_EXCLUDE", "PROFRT_PRUNE"])
@pytest.mark.usefixtures("hook_way")
def test_dropped_time_goes_to_the_caller(play, mode, setting):
    traced = play("outer(slow(sleep=30))", PROFRT_MODE=mode, **{setting: "slow"})
    assert traced.functions()["outer"]["self_ns"] >= 29 * MS


@pytest.mark.parametrize("source, pattern, gone", [
    ("names.f90", "PHYSICS::Flux", "physics::flux"),
    ("names.f90", "__physics_MOD_flux", "physics::flux"),
    ("names.f90", "DGEMM", "dgemm"),
    ("names.cpp", "_ZN7physics4fluxEd", "physics::flux(double)"),
    ("names.cpp", "physics::flux(d*", "physics::flux(double)"),
])
def test_patterns_match_the_shown_or_the_linker_name(trace, source, pattern, gone):
    assert set(trace(source).calls()) - set(trace(source, PROFRT_EXCLUDE=pattern).calls()) == {gone}


def test_c_names_match_in_their_own_case_only(play):
    assert play("leaf", PROFRT_EXCLUDE="LEAF").tree() == "main(leaf)"


def test_a_pattern_that_matched_nothing_is_named_with_the_nearest_name(play):
    traced = play(SCRIPT, PROFRT_EXCLUDE="encoed")
    assert traced.tree() == WHOLE
    [message] = traced.messages
    assert "encoed" in message and "encode" in message


@pytest.mark.usefixtures("hook_way")
def test_prof_filter_replaces_the_environment_s_filter(play, mode):
    traced = play("a b filter='exclude b; prune c' a b c(leaf) filter='' b filter c",
                  PROFRT_EXCLUDE="a", PROFRT_MODE=mode)
    assert traced.stdout == "0\n0\n0\n"
    assert traced.tree() == "main(a b*2 c)"


@pytest.mark.usefixtures("hook_way")
def test_prof_filter_reaches_hot_functions_and_other_threads(play, mode):
    traced = play("start(worker(leaf*200000 post=0 await=1 leaf*200000 after)) await=0"
                  " filter='exclude leaf' post=1 join", PROFRT_MODE=mode)
    assert traced.tree() == "main worker(leaf*200000 after)"


@pytest.mark.usefixtures("hook_way")
def test_prof_filter_may_drop_a_function_that_is_open(play, mode):
    traced = play("outer(inner(filter='prune outer')) outer(hidden) after", PROFRT_MODE=mode)
    assert traced.tree() == "main(outer(inner) after)"


def test_bad_rules_leave_the_old_filter(play):
    traced = play("filter='exclude b; exclud c' a b", PROFRT_EXCLUDE="a")
    assert traced.stdout == f"{errno.EINVAL}\n"
    assert traced.tree() == "main(b)"
    [message] = traced.messages
    assert "exclud" in message


def test_a_bad_filter_file_is_named_with_its_line(play, tmp_path):
    (tmp_path / "rules").write_text("\n" * 16 + "frobnicate leaf\n")
    traced = play(SCRIPT, PROFRT_FILTER_FILE="rules")
    assert traced.tree() == WHOLE
    [message] = traced.messages
    assert "rules" in message and "17" in message and "frobnicate" in message
