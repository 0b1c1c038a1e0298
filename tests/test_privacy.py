"""A trace leaks nothing, and the runtime writes only where it should."""

import os
import shutil
import socket

import pytest

from harness.prefix import finish, prefix

NOBODY = 65534


@pytest.mark.parametrize("ending, status", [("return", 0), ("kill", 137)])
def test_a_trace_holds_no_environment_and_no_argument(trace, mode, ending, status):
    traced = trace("secrets.c", "Swordf1sh", ending, status=status, PROFRT_MODE=mode,
                   PASSWORD="0penSesame")
    contents = b"".join(path.read_bytes() for path in traced.files()) + traced.decompressed()
    assert b"handle" in contents
    assert [text for text in (b"Swordf1s", b"0penSesame", b"PASSWORD") if text in contents] == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a program to another user")
@pytest.mark.parametrize("way", ["gcc", "static"])
@pytest.mark.parametrize("bit", [0o4000, 0o2000], ids=["setuid", "setgid"])
def test_a_privileged_program_ignores_settings_and_writes_nothing(build, run, tmp_path, way, bit):
    flags = f"-Wl,-rpath,{prefix()}/lib" if way == "gcc" else ""
    program = shutil.copy(build("player.c", flags, way), tmp_path / "program")
    os.chown(program, 0, NOBODY)
    os.chmod(program, 0o755 | bit)
    tmp_path.chmod(0o777)
    user = ["setpriv", f"--reuid={NOBODY}"] if bit == 0o4000 else []
    traced = run(*user, "./program", "leaf*200000 flush print=done", PROFRT_MODE="tarce")
    assert (traced.stdout, traced.stderr) == ("done\n", "")
    assert list(tmp_path.iterdir()) == [program]


@pytest.mark.parametrize("plant", [os.symlink, os.link])
def test_links_planted_at_the_names_of_files_are_not_followed(playing, tmp_path, plant):
    victim = tmp_path / "victim"
    victim.write_text("precious")
    with playing("wait exec=leaf*300000", PROFRT_KEEP="last") as (process, trace):
        folder = trace.files()[0].parent
        assert trace.files()[0].stem == f"{socket.gethostname()}-{process.pid}-0"
        for path in trace.files():
            path.unlink()
        for image in (0, 1):
            for suffix in ("trace", "live", "ring"):
                plant(victim, folder / f"{socket.gethostname()}-{process.pid}-{image}.{suffix}")
        finish(process)
    assert victim.read_text() == "precious"


def test_a_link_planted_in_place_of_the_run_s_folder_is_not_followed(playing, tmp_path):
    victim = tmp_path / "victim"
    victim.mkdir()
    with playing("wait fork(leaf) exec=leaf") as (process, trace):
        folder = trace.files()[0].parent
        folder.rename(tmp_path / "moved")
        folder.symlink_to(victim)
        finish(process)
    assert list(victim.iterdir()) == []


def test_the_output_folder_itself_may_be_the_user_s_link(play, tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "link").symlink_to("scratch")
    assert play("leaf", PROFRT_OUTPUT="link/").tree() == "main(leaf)"


def test_files_are_as_private_as_the_umask_says(play):
    traced = play("raise=9", status=137, under=["sh", "-c", 'umask 077; exec "$@"', "sh"])
    assert {path.stat().st_mode & 0o077 for path in [traced.path, *traced.path.rglob("*")]} == {0}
