"""What the plug-ins do to the code: the same for each compiler."""

import re

import pytest

from harness.prefix import TESTS, command
from harness.trace import MS

PROGRAMS = TESTS / "programs"
C_COMPILERS = ["gcc", "gcc -flto", "clang-14", "clang-19", "clang-19 -flto=thin"]
FORTRAN_COMPILERS = ["gfortran", "gfortran -flto", "flang-new-19"]


@pytest.fixture
def compile_it(tmp_path):
    """compile_it("gcc -O2", "loops.c", "--keep", "a", rules="exclude b") is the output's path."""

    def compile_source(compiler, source, *options, rules=None, flags="", **variables):
        if rules:
            (tmp_path / "rules").write_text(rules)
            options += ("--filter-file", "rules")
        done = command("profrt-cc", *options, *compiler.split(), f"-I{PROGRAMS}",
                       PROGRAMS / "cc" / source, *flags.split(), "-o", "output",
                       folder=tmp_path, CPATH=None, **variables)
        assert done.stderr == ""
        return tmp_path / "output"

    return compile_source


@pytest.mark.parametrize("compiler", ["gcc", "g++", "gfortran", "clang-14", "clang++-19",
                                      "flang-new-19"])
def test_each_compiler_has_its_plug_in(compiler):
    assert re.search(r"-f(pass-)?plugin=", command("profrt-cc", "--show", compiler, "a.c").stdout)


@pytest.mark.parametrize("compiler", C_COMPILERS)
@pytest.mark.parametrize("options, rules, tree", [
    ("", "exclude large, vend*", "main(looping tiny)"),
    ("", "include main, t*", "main(tiny)"),
    ("", "exclude file:*/third_party/*", "main(looping large(tiny))"),
    ("", "include file:choices.c\r\nexclude tiny\r\n", "main(looping large)"),
    ("--min-size 30", None, "main(looping large)"),
    ("--keep inl* --keep tiny --min-size 30", None, "main(inlined looping large(tiny))"),
    ("", "include main; prune large; focus looping; max-depth 1", "main(looping large)"),
])
def test_choices(compile_it, run, compiler, options, rules, tree):
    program = compile_it(f"{compiler} -O2", "choices.c", *options.split(), rules=rules)
    assert run(program).tree() == tree


@pytest.mark.parametrize("compiler", ["gcc", "clang-14", "clang-19"])
def test_without_optimisation_and_from_variables(compile_it, run, tmp_path, compiler):
    (tmp_path / "some").write_text("exclude large")
    program = compile_it(compiler, "choices.c", PROFRT_CC_FILTER_FILE="some")
    assert run(program).tree() == "main(inlined looping tiny vendor)"


@pytest.mark.parametrize("compiler", ["gcc", "clang-14", "clang-19"])
def test_excluded_functions_are_the_plain_code(compile_it, tmp_path, compiler):
    def code(path):
        return command("objdump", "-dr", path).stdout.partition("Disassembly")[2]

    unsplit = ["-fno-partial-inlining"] if compiler == "gcc" else []
    command(compiler, "-O2", "-c", *unsplit, f"-I{PROGRAMS}", PROGRAMS / "cc/tail_calls.c",
            folder=tmp_path)
    excluded = compile_it(f"{compiler} -O2 -c", "tail_calls.c", rules="exclude *")
    assert code(excluded) == code(tmp_path / "tail_calls.o") != ""


def test_one_file_serves_the_compiler_the_runtime_and_the_reader(compile_it, run, tmp_path):
    program = compile_it("gcc -O2", "choices.c", rules="include file:choices.c; prune large")
    filtered = run(program, PROFRT_FILTER_FILE="rules")
    assert filtered.tree() == "main(looping)"
    assert run(program).tree("--filter-file", tmp_path / "rules") == "main(looping)"


@pytest.mark.parametrize("compiler", C_COMPILERS + ["clang-14 -Os", "gcc -Os", "gcc -fPIC"])
def test_tail_calls_stop_only_where_they_would_lose_time(compile_it, run, compiler):
    name, _, flags = compiler.partition(" ")
    trace = run(compile_it(f"{name} -O2 {flags}", "tail_calls.c", flags="-lm"))
    functions = trace.functions()
    assert functions["nap"]["self_ns"] >= 20 * MS
    assert functions["quiet_nap"]["self_ns"] >= 20 * MS
    assert (functions["ping"]["calls"], functions["dispatch"]["calls"]) == (1500001, 3000001)
    assert trace.paths()["main;first;last"] == 1


@pytest.mark.parametrize("compiler", ["gcc", "clang-14", "clang-19"])
def test_a_library_call_that_the_compiler_knows_is_no_tail_call(compile_it, compiler):
    assembly = compile_it(f"{compiler} -O2 -fno-math-errno -S", "tail_calls.c").read_text()
    assert re.search(r"call\w?\s+pow", assembly)


@pytest.mark.parametrize("options", [[], ["--no-plugin"]], ids=["plug-in", "flags"])
def test_gcc_neither_merges_nor_splits_functions(compile_it, run, options):
    program = compile_it("gcc -O2", "counts.c", *options)
    assert run(program).tree() == "main(twin_one twin_two*2 advance*500(mostly_idle*1000))"


def test_gcc_s_code_is_the_plain_code_plus_hooks(compile_it):
    def instructions(text):
        without_hooks = re.sub(r"^#APP$.*?^#NO_APP$", "", text, flags=re.M | re.S)
        return re.findall(r"^\t[a-z].*", without_hooks, re.M)

    plain = command("gcc", "-O2", "-S", "-o", "-", PROGRAMS / "cc/leaves.c").stdout
    hooked = compile_it("gcc -O2 -S", "leaves.c").read_text()
    assert hooked.count("__fentry__") == hooked.count("__return__") == 2
    assert instructions(hooked) == instructions(plain)


@pytest.mark.parametrize("compiler", ["gcc", "clang-14"])
def test_loops_stay_vectorised_and_openmp_bodies_have_hooks(compile_it, run, compiler):
    program = compile_it(f"{compiler} -O2 -fopenmp", "loops.c")
    assert "mulps" in command("objdump", "--disassemble=multiply", program).stdout
    paths = run(program).paths()
    assert sum(calls for path, calls in paths.items() if re.search(r"\{omp.*\};work$", path)) == 2


@pytest.mark.parametrize("compiler", ["g++", "g++ -flto", "clang++-14", "clang++-19"])
@pytest.mark.parametrize("flags", ["", "-static"])
def test_resolvers_naked_functions_and_thunks_have_no_hooks(compile_it, run, compiler, flags):
    program = compile_it(f"{compiler} -O2", "special.cpp", flags=flags)
    assert run(program).tree() == "main(call_all(Both::second*2 chosen))"


def test_gcc_s_thunks_have_no_exit_hook(compile_it):
    assembly = compile_it("g++ -O2 -S", "special.cpp").read_text()
    assert "__return__" not in re.search(r"^_ZThn\w+:.*?\.size", assembly, re.M | re.S)[0]


@pytest.mark.parametrize("compiler", FORTRAN_COMPILERS)
@pytest.mark.parametrize("level, keep", [("-O0", ""), ("-O2", "INNER,solve,outside,report,MAIN__")])
def test_contained_procedures_name_their_hosts(compile_it, run, compiler, level, keep):
    trace = run(compile_it(f"{compiler} {level}", "hosts.f90", "--keep", keep))
    assert trace.stdout == "12\n"
    assert trace.tree() == ("main(MAIN__(physics::solve(physics::solve::inner*2)"
                            " outside(outside::inner) MAIN__::report))")


@pytest.mark.parametrize("compiler", FORTRAN_COMPILERS)
@pytest.mark.parametrize("rules, tree", [
    ("include Physics::Solve::*, OUTSIDE", "physics::solve::inner*2 outside"),
    ("include file:hosts.f90; exclude *::*, main", "MAIN__(outside)"),
])
def test_fortran_is_filtered_by_its_source_names(compile_it, run, compiler, rules, tree):
    assert run(compile_it(compiler, "hosts.f90", rules=rules)).tree() == tree


@pytest.mark.parametrize("first", ["clang-19", "profrt-cc clang-19"])
def test_a_file_of_ir_is_instrumented(run, tmp_path, first):
    command(*first.split(), "-O2", "-emit-llvm", "-c", f"-I{PROGRAMS}", PROGRAMS / "cc/choices.c",
            folder=tmp_path)
    command("profrt-cc", "clang-19", "-O2", "-Werror", "choices.bc", folder=tmp_path)
    assert run(tmp_path / "a.out").tree() == "main(looping large(tiny) vendor)"
