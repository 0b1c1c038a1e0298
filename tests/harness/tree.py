"""Call trees in one line: `main(setup step*100(flux*200))`.

A name stands for one call and `name*N` for N, so `name*0` was entered while paused. Callees are in
brackets, in any order.
"""

import re


def parse(text):
    """Calls by path, where a path is a tuple of names."""
    paths = {}
    callers = last = ()
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            callers = last
        elif token == ")":
            callers = callers[:-1]
        else:
            name, _, calls = token.partition("*")
            last = (*callers, name)
            paths[last] = int(calls or 1)
    return paths


class Tree:
    """Equal to any text that has the same paths and counts."""

    def __init__(self, paths):
        self.paths = {path[:depth]: 0 for path in paths for depth in range(1, len(path))}
        self.paths.update(paths)

    def __eq__(self, other):
        return self.paths == (parse(other) if isinstance(other, str) else other.paths)

    def __repr__(self):
        text = ""
        depth = 0
        for path, calls in sorted(self.paths.items()):
            if depth:
                text += "(" if len(path) > depth else ")" * (depth - len(path)) + " "
            text += path[-1] + ("" if calls == 1 else f"*{calls}")
            depth = len(path)
        return text + ")" * (depth - 1)
