"""The ways to build a traced program. A new way is a new row."""

from dataclasses import dataclass

GNU = {".c": "gcc", ".cpp": "g++", ".f90": "gfortran", ".f": "gfortran"}
LLVM = {".c": "clang", ".cpp": "clang++"}


@dataclass(frozen=True)
class Way:
    compilers: dict  # by the source's suffix; a command may have several words
    instrument: str
    link: str


WAYS = {
    "gcc": Way(GNU, "-finstrument-functions", "-lprofrt"),
    "clang": Way(LLVM, "-finstrument-functions", "-lprofrt"),
    "static": Way(GNU, "-finstrument-functions", "-static -lprofrt"),
}
MODES = ["auto", "trace"]
