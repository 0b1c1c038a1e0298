"""When storage or memory fails: one message, the program unchanged, and the rest readable."""

import errno
import re

import pytest

# Random calls do not compress: these take some megabytes in trace mode.
CALLS = 6_000_000
NOISE = f"solve(any*{CALLS})"
END = "print=done exit=7"


def on_own_disk(options, preparation="true"):
    """Starts a program with a tmpfs at `disk` that only it sees, and then saves what is there."""
    return ["unshare", "--map-root-user", "--mount", "sh", "-c",
            f'mkdir disk && mount -t tmpfs -o {options} tmpfs disk && {preparation} && "$@";'
            ' status=$?; cp -r disk saved; exit $status', "sh"]


@pytest.fixture
def survive(play, tmp_path):
    """Plays a script to its end, and checks that the program is unharmed."""

    def play_to_the_end(script, messages=(1,), **options):
        traced = play(f"{script} {END}", status=7, **options)
        assert traced.stdout.endswith("done\n")
        assert len(traced.messages) in messages, traced.stderr
        if (tmp_path / "saved").exists():
            (tmp_path / "saved").replace(tmp_path / "disk")
        return traced

    return play_to_the_end


def assert_only_the_timeline_is_short(traced):
    info = traced.info()
    assert 0 < info["events"] < 2 * CALLS and info["lost_events"] > 0
    assert traced.calls().total() == CALLS + 2


def test_a_disk_that_fills_up_keeps_room_for_the_program(survive):
    traced = survive(f"{NOISE} shell='head -c 100000 /dev/zero >disk/result'", PROFRT_MODE="trace",
                     PROFRT_OUTPUT="disk/trace", under=on_own_disk("size=4m"))
    assert_only_the_timeline_is_short(traced)


def test_a_disk_that_the_program_fills(survive):
    traced = survive(f"any*200000 shell='! cat /dev/zero >disk/result' {NOISE} thread*20(each)",
                     PROFRT_MODE="trace", PROFRT_OUTPUT="disk/trace", under=on_own_disk("size=32m"))
    assert traced.calls()["solve"] == 1
    assert traced.info()["lost_events"] > 0


@pytest.mark.parametrize("options, preparation", [
    pytest.param("size=1m", "! cat /dev/zero >disk/filler", id="full"),
    pytest.param("ro", "true", id="read-only"),
    pytest.param("nr_inodes=2", "true", id="no inode for the run"),
    pytest.param("nr_inodes=4", "true", id="no inode for the second file"),
    pytest.param("size=16k", "true", id="tiny"),
])
def test_a_disk_that_is_useless_from_the_start(survive, mode, options, preparation):
    survive("any*300000 thread(worker) flush", PROFRT_MODE=mode, PROFRT_OUTPUT="disk/trace",
            under=on_own_disk(options, preparation))


@pytest.mark.parametrize("output", ["file", "file/folder", "x" * 5000], ids=lambda text: text[:12])
def test_an_output_folder_that_cannot_be(survive, tmp_path, output):
    (tmp_path / "file").write_text("precious")
    traced = survive("any*300000 fork(leaf)", PROFRT_OUTPUT=output)
    assert output[:20] in traced.messages[0]
    assert (tmp_path / "file").read_text() == "precious"


def test_a_folder_that_is_removed_during_the_run(survive, mode):
    survive(f"leaf shell='rm -r trace' {NOISE} thread(worker)", PROFRT_MODE=mode,
            PROFRT_OUTPUT="trace")


def test_a_live_file_that_is_removed_during_the_run(survive, mode):
    traced = survive("leaf shell='rm trace/*/*.live' step*300000", messages=(0, 1),
                     PROFRT_MODE=mode, PROFRT_OUTPUT="trace")
    assert traced.tree() == "main(leaf step*300000)"


@pytest.mark.parametrize("limit", [0, 1000, 50_000])
def test_a_tiny_limit_on_file_size(survive, limit):
    survive(NOISE, PROFRT_MODE="trace", under=["prlimit", f"--fsize={limit}"])


def test_a_limit_on_file_size_stops_the_timeline_only(survive):
    traced = survive(NOISE, PROFRT_MODE="trace", under=["prlimit", "--fsize=2000000"])
    assert_only_the_timeline_is_short(traced)


def test_a_limit_on_file_size_that_comes_during_the_run(survive):
    traced = survive(f"leaf shell='prlimit --pid=$PPID --fsize=1000' {NOISE} thread*20(each)",
                     PROFRT_MODE="trace")
    assert traced.calls()["leaf"] == 1


@pytest.mark.parametrize("error", [errno.EIO, errno.EDQUOT, errno.ENOSPC, errno.EROFS],
                         ids=errno.errorcode.get)
def test_writes_that_begin_to_fail(survive, build, error):
    disk = build("faulty_disk.c", instrument="", link="-lseccomp")
    traced = survive(f"solve(any*{CALLS // 2} flush shell='touch broken' any*{CALLS // 2})",
                     PROFRT_MODE="trace", under=[disk, error, 0])
    assert_only_the_timeline_is_short(traced)
    assert traced.info()["events"] >= CALLS


def test_a_slow_disk_loses_no_event(survive, build, tmp_path):
    (tmp_path / "broken").touch()
    disk = build("faulty_disk.c", instrument="", link="-lseccomp")
    traced = survive("start(any*1000000) any*1000000 join", messages=(0,), PROFRT_MODE="trace",
                     under=[disk, 0, 20])
    assert int(re.search(r"(\d+) hits", traced.stderr)[1]) > 5
    assert (traced.calls().total(), traced.info()["lost_events"]) == (2000001, 0)
    assert traced.info()["events"] >= 4000000


@pytest.mark.parametrize("mebibytes", [4, 5, 6, 8, 12, 16, 32, 64, 256, 4096])
def test_a_limit_on_address_space(survive, mode, mebibytes):
    traced = survive("each(each(each(each))) leaf*200000", messages=(0, 1), way="static",
                     PROFRT_MODE=mode, under=["prlimit", f"--as={mebibytes << 20}"])
    if mebibytes >= 256 or not traced.messages:
        assert traced.calls().total() == 211111


def test_allocations_that_begin_to_fail(survive, mode):
    traced = survive("start(await=0 worker(each)) before shell='prlimit --pid=$PPID --as=1'"
                     " post=0 each(each(each(each(each(each))))) begin=phase end join",
                     messages=(0, 1), PROFRT_MODE=mode)
    calls = traced.calls()
    assert calls["before"] == 1
    assert traced.messages or calls.total() == 1111124


def test_a_process_with_no_descriptor_to_spare(survive):
    survive("leaf*200000", messages=(0, 1), way="static", under=["prlimit", "--nofile=3"])
