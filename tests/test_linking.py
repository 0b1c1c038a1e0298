"""However the runtime is linked, there is exactly one, and it shows only its API."""

import re
import shutil

import pytest

from harness.prefix import TESTS, command, prefix

CALLS = "main(work*200000(private_leaf*200000)) worker(work*1000(private_leaf*1000))"
ARCHIVE = str(prefix() / "lib/libprofrt.a")
PUBLIC = re.compile(
    r"prof_\w+|__cyg_profile_func_(enter|exit)|__(fentry|return)__(inline)?|profrt_hook_\w+"
    r"|_[Ee]xit|exec(l|le|lp|v|ve|vp|vpe)|fexecve|unshare|setns|GOMP_\w+"
    r"|dlclose|clone|ompt_start_tool")


@pytest.mark.parametrize("link", [
    "-Wl,--as-needed -lprofrt", "-lprofrt -lprofrt", "-static -lprofrt -lprofrt", ARCHIVE,
    f"{ARCHIVE} -lprofrt", "-static-pie -lprofrt", "-Wl,--gc-sections -lprofrt",
    "-Wl,-z,now -fno-plt -lprofrt", "-fvisibility=hidden -lprofrt", "-O0 -lprofrt",
    "-O3 -fno-asynchronous-unwind-tables -lprofrt",
], ids=lambda link: link.replace(ARCHIVE, "archive"))
def test_link_lines(build, run, link):
    assert run(build("calls.c", link=link)).tree() == CALLS


@pytest.mark.parametrize("flags", ["-fuse-ld=gold", "-fuse-ld=lld", "-fuse-ld=mold",
                                   "-fno-pie -no-pie", "-flto"])
def test_linkers_and_kinds_of_program(trace, way, flags):
    assert trace("calls.c", flags=flags, way=way).tree() == CALLS


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
@pytest.mark.parametrize("static", ["", "-static"])
def test_the_library_may_come_before_the_source(build, run, linker, static):
    before = f"-finstrument-functions -fuse-ld={linker} {static} -Wl,--as-needed -lprofrt"
    assert run(build("calls.c", instrument=before, link="")).tree() == CALLS


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_gives_all_that_is_needed(build, run, static):
    flags = command("pkg-config", "--cflags", "--libs", *["--static"] * static, "profrt").stdout
    headers = command("pkg-config", "--cflags-only-I", "profrt", CPATH=None).stdout.strip()
    assert (prefix() / "include").samefile(headers.removeprefix("-I"))
    program = build("pause.c", link=flags + " -static" * static)
    assert run(program).tree() == "main(before after)"


@pytest.mark.parametrize("host_link", ["", ARCHIVE, "-lprofrt"], ids=["none", "archive", "shared"])
@pytest.mark.parametrize("loaded", [False, True], ids=["linked", "loaded"])
def test_libraries_that_each_carry_the_archive_share_one_runtime(build, run, tmp_path, host_link,
                                                                 loaded):
    libraries = [build.library("two_libraries.c", f"lib{name}.so", f"-D{name.upper()}",
                               link=ARCHIVE) for name in ("first", "second")]
    for library in libraries:
        shutil.copy(library, tmp_path)
    flags = "-DLOADED" if loaded else " ".join(map(str, libraries))
    traced = run(build("two_libraries.c", flags, link=host_link,
                       instrument=None if host_link else ""))
    calls = "first_entry(first_before) second_entry*0(second_after)"
    assert traced.tree() == (f"main({calls})" if host_link else calls)
    assert len(traced.files()) == 1


def test_a_program_built_without_the_runtime_can_preload_it(build, run):
    assert run(build("calls.c", link=""), LD_PRELOAD="libprofrt.so.0").tree() == CALLS


def test_static_fortran_does_its_input_and_output(trace):
    traced = trace("file_io.f90", way="static")
    assert traced.stdout == "42\n"
    assert traced.calls()["main"] == 1


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
@pytest.mark.parametrize("way", ["gcc", "clang"])
def test_hosts_with_sanitizers(build, run, way, mode, sanitizer):
    # These sanitizers cannot start where addresses are as random as new kernels make them.
    traced = run("setarch", "-R", build("player.c", f"-fsanitize={sanitizer}", way),
                 "start*2(worker(leaf*100000)) step*100000(flux) join catch(a(throw)) fork(after)",
                 PROFRT_MODE=mode)
    assert traced.stderr == ""
    assert traced.tree() == "main(step*100000(flux*100000) a after) worker*2(leaf*200000)"


def test_exceptions_work_with_libunwind_in_the_process(trace):
    traced = trace("../cases/exceptions.cpp", flags="-Wl,--no-as-needed -lunwind")
    assert traced.calls()["caught(int)"] == 100


def defined(*words):
    lines = command("nm", "--defined-only", "--extern-only", *words).stdout.splitlines()
    rows = [row for row in map(str.split, lines) if len(row) == 3 and row[1] != "A"]
    return {row[2].partition("@")[0] for row in rows}


def test_the_library_exports_the_header_s_calls_and_the_hooks_only():
    exported = defined("--dynamic", prefix() / "lib/libprofrt.so.0")
    declared = set(re.findall(r"^\w+ (prof_\w+)\(", (prefix() / "include/profrt.h").read_text(),
                              re.M))
    assert len(declared) >= 12 and declared <= exported
    assert [name for name in exported if not PUBLIC.fullmatch(name)] == []


def test_a_library_that_carries_the_archive_exports_no_more(build):
    library = build.library("two_libraries.c", "libfirst.so", "-DFIRST", link=ARCHIVE)
    others = {name for name in defined("--dynamic", library) if not PUBLIC.fullmatch(name)}
    assert others == {"first_entry", "first_before", "first_hidden"}


def test_the_archive_s_own_names_cannot_collide_with_the_program_s():
    names = defined(prefix() / "lib/libprofrt-runtime.a", prefix() / "lib/profrt-hooks.o")
    assert "prof_pause" in names
    # These are alone in their members, which the linker takes only if the program has no such name.
    wrappers = {name for name in names if name.startswith("__wrap_GOMP_")}
    assert [name for name in names - wrappers
            if not (PUBLIC.fullmatch(name) or "profrt_" in name)] == ["__wrap___libc_start_main"]


def test_the_runtime_needs_no_large_library():
    needed = re.findall(r"NEEDED.*\[(.*?)\.so",
                        command("readelf", "-d", prefix() / "lib/libprofrt.so.0").stdout)
    assert "libc" in needed
    assert [name for name in needed if not re.fullmatch("libc|libzstd|ld-linux.*", name)] == []


@pytest.mark.parametrize("library", ["libprofrt.so.0", "libprofrt-runtime.a"])
def test_what_a_compiler_calls_unasked_is_the_runtime_s_own(library):
    """Clang does so on the keeper, as does GCC when it tunes for AMD's processors."""
    needed = command("nm", "--undefined-only", prefix() / "lib" / library).stdout
    assert "ZSTD_" in needed and re.findall(r"\b(memset|memcpy)\b", needed) == []


def test_the_module_s_source_is_installed_and_serves_flang(run):
    [source] = prefix().rglob("profctl.f90")
    run("flang-new-19", source, TESTS / "programs/api_module.f90", "-lprofrt", "-o", "program")
    assert run("./program").tree() == "phase"
