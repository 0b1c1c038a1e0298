"""Other builds find an installation wherever it has been moved, and the least build is a build."""

import os
import re
import shutil

import pytest

from harness.prefix import TESTS, command, own_compiler, prefix
from harness.trace import Trace

ROOT = TESTS.parent
PROJECT = TESTS / "programs/install"
HOOKED = "main(work*2 phase(work))"
UNHELPED = dict.fromkeys(["CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"]) | {
    "PATH": os.environ["PATH"]}


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return shutil.copytree(prefix(), tmp_path_factory.mktemp("moved") / "new place", symlinks=True)


def tree_of(run, program):
    return run(program, **UNHELPED).tree()


def test_no_installed_text_or_link_names_the_prefix():
    for path in prefix().rglob("*"):
        if path.is_symlink():
            assert not path.readlink().is_absolute()
        elif path.is_file() and b"\0" not in path.read_bytes():
            assert bytes(prefix()) not in path.read_bytes(), path


def test_the_wrapper_uses_the_tree_that_it_is_in(moved, run, tmp_path):
    words = [moved / "bin/profrt-cc", "gcc", "-O2", PROJECT / "app.c"]
    assert str(prefix()) not in command(words[0], "--show", *words[1:], **UNHELPED).stdout
    command(*words, folder=tmp_path, **UNHELPED)
    assert tree_of(run, "./a.out") == HOOKED


def cmake_is_old():
    version = command("cmake", "--version").stdout.split()[2]
    return tuple(map(int, version.split(".")[:2])) < (4, 4)


@pytest.mark.skipif(cmake_is_old(), reason="the package takes CMake 4.4, which Debian 12 lacks")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_cmake_finds_the_api_and_the_best_flags(moved, run, tmp_path, compiler):
    command("cmake", "-GNinja", PROJECT, f"-DCMAKE_PREFIX_PATH={moved}",
            f"-DCMAKE_C_COMPILER={compiler}", "-DCMAKE_BUILD_TYPE=Release", folder=tmp_path,
            **UNHELPED)
    commands = command("ninja", "-v", folder=tmp_path, **UNHELPED).stdout
    assert "-mfentry" in commands and "-finstrument-functions " not in commands
    assert tree_of(run, "./regions") == "phase"
    assert tree_of(run, "./hooked") == tree_of(run, "./static") == HOOKED
    assert run("./fortran", **UNHELPED).calls()["main"] == 1


def test_the_module_file_sets_all_that_a_plain_build_needs(moved, tmp_path):
    (tmp_path / "modules").mkdir()
    (tmp_path / "modules/profrt").symlink_to(moved / "share/modulefiles/profrt")
    command("bash", "-ec", f"""
        eval "$(modulecmd bash load profrt)"
        test "$(command -v profrt-dump)" = '{moved.resolve()}/bin/profrt-dump'
        gcc -finstrument-functions {PROJECT}/app.c -lprofrt && ./a.out
        eval "gfortran $(pkg-config --cflags --libs profrt-instrument) {PROJECT}/app.f90"
        PROFRT_OUTPUT=fortran ./a.out
        """, folder=tmp_path, MODULEPATH=tmp_path / "modules", **UNHELPED)
    assert Trace(tmp_path / "profrt.out").tree() == HOOKED
    assert Trace(tmp_path / "fortran").tree() == "main(MAIN__(phase))"


@pytest.mark.parametrize("compiler", sorted({own_compiler(), "clang-22"}))
def test_a_subproject_with_no_optional_library_traces(run, tmp_path, compiler):
    shutil.copytree(PROJECT, tmp_path / "app")
    (tmp_path / "app/subprojects").mkdir()
    (tmp_path / "app/subprojects/profrt").symlink_to(ROOT)
    said = command("meson", "setup", "app", ".", "-Dprofrt:demangler=disabled", "-Ddebug=false",
                   folder=tmp_path, PKG_CONFIG_LIBDIR="/nowhere", CMAKE="false", CC=compiler,
                   **UNHELPED).stdout
    assert re.search(r"profrt-dump *: no: it needs glib-2.0 >= 2.68, json-c", said)
    assert re.search(r"profrt-cc *: no: it needs -Ddemangler=enabled, glib", said)
    command("ninja", "regions", "hooked", "fortran", folder=tmp_path, **UNHELPED)
    assert tree_of(run, "./regions") == "phase"
    assert tree_of(run, "./hooked") == HOOKED
    assert tree_of(run, "./fortran") == "main(MAIN__(phase))"


def test_libiberty_is_found_where_ldflags_say(tmp_path):
    archive = command("gcc", "-print-file-name=libiberty.a").stdout.strip()
    shutil.copy(archive, tmp_path / "libiberty_pic.a")
    command("meson", "setup", ROOT, "out", "-Dauto_features=disabled", "-Ddemangler=enabled",
            folder=tmp_path, CC=own_compiler(), LDFLAGS=f"-L{tmp_path} -Wl,--gc-sections",
            **UNHELPED)
    lines = command("ninja", "-Cout", "-tcommands", "api/merged-runtime.o", folder=tmp_path).stdout
    assert lines.endswith(f" -liberty_pic -L{tmp_path}\n")


def test_a_compiler_without_c23_is_refused_at_once(tmp_path):
    refused = command("meson", "setup", ROOT, "out", folder=tmp_path, status=1, CC="clang-14")
    assert "set CC to GCC 16 or clang 22" in refused.stdout


def test_the_debian_package_has_the_project_s_version():
    version = command("pkg-config", "--modversion", "profrt").stdout.strip()
    assert (ROOT / "debian/changelog").read_text().startswith(f"profrt ({version})")
