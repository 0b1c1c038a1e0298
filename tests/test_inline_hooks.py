"""Which functions get their hooks inline, and that all of them are counted."""

import re

import pytest

from harness.prefix import TESTS, command

SOURCE = TESTS / "programs/cc/entries.c"
TREE = "main(keeping*50000 count_down*50000 plain*50000 variadic*50000)"
ALL = {"main", "plain", "count_down", "keeping", "variadic"}
NO_PLUGIN = "profrt-cc --no-plugin"
INLINE_START = r"test +\$\w+,%al\n(?:.*mov +%r.*\(%rsp\)\n)*.*lea .*,%r10"


def code_of(path):
    return command("objdump", "-d", "--no-show-raw-insn", path).stdout


def inline_functions(path):
    return set(re.findall(r"<(\w+)[.\w]*>:\n(?:.*endbr64\n)?.*" + INLINE_START, code_of(path)))


@pytest.fixture
def built(tmp_path):
    def build_line(line):
        done = command("sh", "-ec", line.format(SOURCE), folder=tmp_path)
        assert done.stderr == ""
        return tmp_path / "a.out"

    return build_line


@pytest.mark.parametrize("compiler, inline", [
    ("clang-14 -O2", {"main", "plain", "count_down"}),
    ("clang-19 -O2 -fPIC", {"main", "plain", "count_down"}),
    ("clang-14 -O2 -flto -fuse-ld=lld", {"main", "plain", "count_down"}),
    ("clang-14 -O2 -fno-integrated-as -static", {"main", "plain", "count_down"}),
    ("clang-14 -O2 -fcf-protection", set()),
    ("clang-19 -Os", {"main", "plain", "count_down"}),
    ("clang-14 -O0", {"main", "plain", "count_down"}),
])
def test_with_clang(built, run, compiler, inline):
    program = built(f"profrt-cc {compiler} {{}}")
    assert inline_functions(program) == inline
    assert run(program).tree() == TREE


@pytest.mark.parametrize("words", ["gcc -O0", "gcc -Os", "--no-plugin gcc -O0", "clang -O0"])
def test_a_function_starts_on_its_source_line(built, words):
    program = built(f"profrt-cc {words} -g {{}}")
    assert "plain" in inline_functions(program)
    start = re.search(r"^(\w+) T plain$", command("nm", program).stdout, re.M)[1]
    assert command("addr2line", "-s", "-e", program, start).stdout == "entries.c:12\n"


def test_clang_s_objects_can_be_linked_without_the_wrapper(built, run):
    program = built("profrt-cc clang -O2 -c {} && clang entries.o && ./a.out")
    assert run(program, LD_PRELOAD="libprofrt.so").tree() == TREE
    program = built("clang entries.o -lprofrt")
    traced = run(program)
    assert traced.tree() == TREE
    assert +run(program, PROFRT_MODE="light").calls() == traced.calls()


@pytest.mark.parametrize("words, inline", [
    ("gcc -O2 -g -save-temps -fverbose-asm -dp", ALL),
    ("gcc -O1 -pipe -fno-pie -no-pie -fcf-protection <&-", ALL),
    ("gcc -O2 -flto", ALL),
    ("gcc -O2 -Os", ALL),
    ("gcc -O0", ALL),
    ("gcc -O2 -pipe -masm=intel -fno-pie -no-pie", set()),
    ("gcc -O2 -Wa,-mbranches-within-32B-boundaries", set()),
    ("--no-rewrite gcc -O2", set()),
])
def test_with_gcc_and_no_plug_in(built, run, words, inline):
    program = built(f"{NO_PLUGIN} {words} {{}}")
    assert inline_functions(program) == inline
    assert run(program).tree() == TREE


def test_the_entry_hook_as_gcc_16_writes_it(built, run):
    program = built(f"{NO_PLUGIN} gcc -O2 -S {{}}; touch empty.c;"
                    r"sed -i 's/^1:.*__fentry__.*/\tcall\t__fentry__@PLT/' entries.s;"
                    f"{NO_PLUGIN} gcc -O2 entries.s empty.c")
    assert inline_functions(program) == ALL
    assert run(program).tree() == TREE


@pytest.fixture
def assembler(tmp_path):
    """assembler(script) puts an `as` into the folder tools."""

    def write(script):
        path = tmp_path / "tools/as"
        path.parent.mkdir()
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    return write


@pytest.mark.parametrize("flags", ["", "-pipe"])
def test_an_assembler_that_fails_on_inline_hooks_gets_the_calls(built, run, assembler, flags):
    assembler('for last; do :; done; case $last in *.s) exec /usr/bin/as "$@";; esac\n'
              'cat >text; grep profrt_ text >&2 || exec /usr/bin/as "$@" <text; exit 1')
    program = built(f"COMPILER_PATH=tools {NO_PLUGIN} gcc -O2 {flags} {{}}")
    assert inline_functions(program) == set()
    assert run(program).tree() == TREE


@pytest.mark.parametrize("line, inline", [("{} -Btools/", set()), ("COMPILER_PATH=tools {}", ALL)])
def test_the_user_s_assembler_runs(built, assembler, tmp_path, line, inline):
    assembler('case $* in *own.o*) touch log;; esac; exec /usr/bin/as "$@"')
    built(line.format(f"{NO_PLUGIN} gcc -O2 -c {{}} -o own.o"))
    assert (tmp_path / "log").exists()
    assert inline_functions(tmp_path / "own.o") == inline


def test_the_user_s_assembly_is_left_alone_and_its_errors_are_the_same(built, tmp_path):
    source = tmp_path / "own.c"
    source.write_text('int other(int x) { return x; }\nint main(void) { __asm__(TEXT); }\n')
    assert inline_functions(built(f"""{NO_PLUGIN} gcc -O2 -DTEXT='"nop"' own.c""")) == {"other"}
    words = ["gcc", "-O2", "-c", '-DTEXT="nonsense"', source]
    plain, wrapped = (re.sub(r"/cc\w{6}\.s", "/temporary.s",
                             command(*start, *words, folder=tmp_path, status=1).stderr)
                      for start in ([], NO_PLUGIN.split()))
    assert plain == wrapped != ""


def test_a_library_still_links_without_the_runtime(built, run, tmp_path):
    (tmp_path / "main.c").write_text("int start(void);\nint main(void) { return start(); }\n")
    program = built(f"{NO_PLUGIN} gcc -O2 -c -fPIC -Dmain=start {{}};"
                    "gcc -shared -Wl,-z,now entries.o -o libentries.so;"
                    f"{NO_PLUGIN} gcc main.c ./libentries.so")
    assert inline_functions(tmp_path / "libentries.so") == ALL - {"main"} | {"start"}
    assert run(program).tree() == f"main({TREE.replace('main', 'start')})"


def test_a_tail_call_that_becomes_a_call_can_throw(built, run):
    program = built(f"{NO_PLUGIN} g++ -O2 {SOURCE.with_name('throwing_tail.cpp')}")
    assert re.search(r"<_Z8allocatel>:\n(.+\n)*.*call .*<_Znwm", code_of(program))
    calls = {name.partition("(")[0]: count for name, count in run(program).calls().items()}
    assert calls == {"main": 1, "allocate": 50000, "same": 250005}
