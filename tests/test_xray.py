"""Code built with clang -fxray-instrument, and not with profrt-cc."""

import pytest

from harness.prefix import TESTS, command

XRAY = ["-O2", "-fxray-instrument", "-fxray-instruction-threshold=1"]
ALONE = "main(step*50000(leaf*50000))"
LINKED = "main(step*50000(leaf*50000 library_entry*50000(library_leaf*50000 leaf*50000)))"
LOADED = "main(step*50000(leaf*50000) plugin_entry*2(library_leaf*2))"


@pytest.fixture(params=["clang++-14", "clang++-19"])
def clang(request, tmp_path):
    """Runs the compiler in the test's folder, which has program.o and library.o."""

    def run_clang(*words):
        return command(request.param, *words, folder=tmp_path).stdout

    source = TESTS / "programs/mixed.cpp"
    run_clang(*XRAY, "-c", "-fPIC", source, "-o", "program.o")
    run_clang(*XRAY, "-c", "-fPIC", "-DLIBRARY", source, "-o", "library.o")
    return run_clang


def test_however_the_program_is_linked(clang, run):
    for words in ["program.o -lprofrt", "-Wl,--as-needed -lprofrt program.o",
                  "program.o -static -lprofrt", "program.o -no-pie -lprofrt",
                  "program.o -Wl,--gc-sections -lprofrt"]:
        clang(*words.split())
        for mode in ("auto", "trace"):
            traced = run("./a.out", PROFRT_MODE=mode)
            assert (traced.tree(), traced.messages) == (ALONE, []), words


def test_beside_llvm_s_own_runtime(clang, run):
    clang(*XRAY, "program.o", "-lprofrt")
    assert run("./a.out").tree() == ALONE


def test_libraries_with_and_without_the_runtime(clang, run):
    for library, program in [("-lprofrt", "-lprofrt"), ("", "-lprofrt"), ("-lprofrt", "")]:
        clang("-shared", "library.o", *library.split(), "-o", "libpart.so")
        clang("program.o", "-Wl,--no-as-needed", "./libpart.so", *program.split())
        assert run("./a.out").tree() == LINKED, (library, program)


def test_a_library_that_is_loaded_later(clang, run):
    clang("-shared", "library.o", "-lprofrt", "-o", "libpart.so")
    clang("program.o", "-lprofrt")
    assert run("./a.out", "./libpart.so").tree() == LOADED
    # What such a library depends on comes along.
    clang("-shared", "library.o", "-o", "libpart.so")
    clang("-shared", "-Wl,--no-as-needed", "./libpart.so", "-lprofrt", "-o", "libfront.so")
    assert run("./a.out", "./libfront.so").tree() == LOADED


def test_a_preloaded_runtime(clang, run):
    clang("-shared", "library.o", "-o", "libpart.so")
    clang("program.o", "-Wl,--no-as-needed", "./libpart.so")
    assert run("./a.out", LD_PRELOAD="libprofrt.so").tree() == LINKED
    calls = run("./a.out", LD_PRELOAD="libprofrt.so", PROFRT_MODE="light").calls()
    assert (calls["leaf"], calls["library_leaf"]) == (100000, 50000)


@pytest.mark.parametrize("flags, scene", [("", []), ("-fno-optimize-sibling-calls", ["pauses"])])
def test_three_kinds_of_hooks_give_one_tree(clang, build, run, flags, scene):
    clang("program.o", build("mixed.f90", f"-c {flags}", way="wrapper-gcc"),
          build("mixed.c", "-c", link=""), "-lprofrt")
    path = "in_fortran*N(in_c*N(inlined*N(in_cpp*N(leaf*M))))"
    tree = f"main(step*N(leaf*M {path}))".replace("N", "50000")
    for mode in ("auto", "trace"):
        traced = run("./a.out", *scene, PROFRT_MODE=mode)
        assert traced.tree() == tree.replace("M", str(50000 + len(scene)))


def test_sleds_that_cannot_be_written_are_named(clang, build, run):
    clang("program.o", "-lprofrt")
    [message] = run(build("no_code_writes.c", instrument="", link=""), "./a.out").messages
    assert "a.out" in message and "profrt-cc" in message
