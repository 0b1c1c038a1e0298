"""A trace as profrt-dump shows it. Methods pass their arguments on as options."""

import contextlib
import json
import subprocess
from collections import Counter
from pathlib import Path

from .prefix import dump
from .tree import Tree

MS = 1_000_000  # nanoseconds
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Trace:
    def __init__(self, path):
        self.path = Path(path)

    def text(self, *words):
        return dump(*words, self.path).stdout

    def said(self, *words):
        """All that a person sees: the output and the warnings."""
        done = dump(*words, self.path)
        return done.stdout + done.stderr

    def json(self, subcommand, *options):
        return json.loads(self.text(subcommand, "--format", "json", *options))

    def info(self, *options):
        return self.json("info", *options)

    def functions(self, *options):
        """The report's rows by name."""
        return {row["name"]: row for row in self.json("report", *options)["functions"]}

    def calls(self, *options):
        """Calls by name; 0 for a name that is not there."""
        calls = Counter()
        for row in self.json("report", *options)["functions"]:
            calls[row["name"]] += row["calls"]
        return calls

    def paths(self, *options, weight="calls"):
        """Weights by path, such as {"main;solve": 100}."""
        paths = Counter()
        folded = self.text("export", "--format", "folded", "--weight", weight, *options)
        for line in folded.splitlines():
            path, _, value = line.rpartition(" ")
            paths[path] += int(value)
        return paths

    def tree(self, *options):
        """To compare with text in the notation of tree.py. Names lose their argument lists."""
        paths = Counter()
        for path, calls in self.paths(*options).items():
            paths[tuple(name.partition("(")[0] for name in path.split(";"))] += calls
        return Tree(paths)

    def files(self):
        return sorted(path for path in self.path.rglob("*") if path.is_file())

    def decompressed(self):
        """What all zstd frames in the files hold. zstd fails on the bytes after each, unheeded."""
        frames = [ZSTD_MAGIC + frame for path in self.files()
                  for frame in path.read_bytes().split(ZSTD_MAGIC)[1:]]
        return b"".join(subprocess.run(["zstd", "-dc"], input=frame, capture_output=True).stdout
                        for frame in frames)

    def size(self):
        """Of all files, of which a running program may remove some meanwhile."""
        size = 0
        for path in self.files():
            with contextlib.suppress(FileNotFoundError):
                size += path.stat().st_size
        return size


class Run(Trace):
    """A program that has ended, and its trace."""

    def __init__(self, path, done, elapsed_ns):
        super().__init__(path)
        self.elapsed_ns = elapsed_ns
        self.status = done.returncode
        self.stdout = done.stdout
        self.stderr = done.stderr
        self.messages = [line for line in done.stderr.splitlines() if line.startswith("profrt: ")]
