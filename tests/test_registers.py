"""Hooks after inlining run while arguments and results are in registers, and must keep them all."""

import re

import pytest

from harness.prefix import command, prefix

FLAGS = ["-O0", "-O2", "-O3", "-Os", "-fcf-protection", "-fno-plt -fPIC", "-fPIC",
         "-fno-pie -no-pie", "-static", "-flto", "-masm=intel", "-mcmodel=medium", "-mcmodel=large"]


@pytest.mark.parametrize("flags", FLAGS)
def test_every_kind_of_argument_and_result(trace, wrapper_way, flags):
    if (wrapper_way, flags) == ("wrapper-no-plugin", "-masm=intel"):
        flags += " -fno-pie -no-pie"  # GCC 12 writes the call through the GOT in AT&T's syntax
    settings = [{"PROFRT_MODE": "auto"}, {"PROFRT_MODE": "trace"}, {"PROFRT_MODE": "light"},
                {"PROFRT_MODE": "trace", "PROFRT_CLOCK": "system"}]
    for setting in settings if flags == "-O2" else settings[:1]:
        traced = trace("registers.c", flags=flags, way=wrapper_way, **setting)
        assert traced.messages == []
        calls = traced.calls()
        assert (calls["doubles_relay"], calls["doubles_pick"]) == (8 * 2003, 8 * 2003)
        assert calls["sum"] == calls["known_leaf"] == 2003
        if setting["PROFRT_MODE"] != "light":
            assert traced.paths()["main;sum_relay;sum"] == 2002


@pytest.mark.parametrize("way", ["wrapper-gcc", "wrapper-no-plugin"])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-Os", "-O2 -fcf-protection -fPIC"])
def test_the_static_chain_in_fortran(trace, way, flags, mode):
    traced = trace("contained.f90", flags=f"{flags} -fno-inline -fno-ipa-sra", way=way,
                   PROFRT_MODE=mode)
    paths = {re.sub(r"\w+::", "", path).partition("host")[2]: calls
             for path, calls in traced.paths().items() if "host" in path}
    below_host = ["", ";add", ";outer", ";outer;inner", ";outer;inner;add"]
    assert paths == dict.fromkeys(below_host, 100000)


def disassembled_runtime():
    """Each function's name and instructions, by its address."""
    listing = command("objdump", "-d", "--no-show-raw-insn", prefix() / "lib/libprofrt.so.0").stdout
    return {int(address, 16): (name, re.findall(r"^ *\w+:\t(.*)", body, re.M))
            for address, name, body in re.findall(r"^(\w+) <(.*)>:\n((?:.+\n)*)", listing, re.M)}


def test_hooks_reach_no_vector_register_and_no_library_before_saving_all():
    functions = disassembled_runtime()
    # For a thread that the hooks know, instance() leads to one of the first two.
    # Adapters are called as the ABI has it, and the sleds' return calls only entries of this list.
    entries = r"action_submit|turnstile_submit|profrt_hook_(?!g?omp_|itac_|itt_|mpi|sled_).*"
    waiting = [(address, name) for address, (name, _) in functions.items()
               if re.fullmatch(entries, name)]
    assert len(waiting) > 8
    reached, faults = set(), []
    while waiting:
        address, path = waiting.pop()
        name, instructions = functions[address]
        if address in reached or name in ("arch_call_on_stack", "choose"):
            continue
        reached.add(address)
        for instruction in instructions:
            target = re.search(r"(?:call|j\w+) +(\w+) <[^+]*(?:\+0x(\w+))?>", instruction)
            if re.search(r"%([xyz]?mm\d|st\b|k\d)|^(f|vzero|ldmxcsr)|@(plt|GLIBC)"
                         r"|(call|jmp) +\*.*@", instruction):
                faults.append(f"{path}: {instruction}")
            elif target:
                start = int(target[1], 16) - int(target[2] or "0", 16)
                waiting.append((start, f"{path} > {functions[start][0]}"))
    assert len(reached) > 50
    assert faults == []
