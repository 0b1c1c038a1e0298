"""Random call trees come back exactly, as a model of the rules predicts them."""

import random
from collections import Counter

import pytest

from harness.ways import MODES, WAYS

NAMES = "abcdefghij"


class Model:
    """Writes a random script, and counts the paths that one pass through it must record."""

    def __init__(self, seed, pause="pause"):
        self.pause = pause
        self.random = random.Random(seed)
        self.paths = Counter()
        self.paused = False
        self.excluded, self.pruned = self.random.sample(NAMES, 2) if seed % 2 else ("", "")

    def enter(self, name, path):
        """The path of the callees; None below a pruned function."""
        if path is None or name == self.pruned:
            return None
        if name == self.excluded:
            return path
        self.paths[";".join([*path, name])] += not self.paused
        return [*path, name]

    def items(self, path, depth):
        return " ".join(self.item(path, depth) for _ in range(self.random.randint(1, 4)))

    def item(self, path, depth):
        name = self.random.choice(NAMES)
        kinds = {"leaf": 4, "pause": 1, "jump": 1}
        if depth:
            kinds.update(call=8, region=1, hidden=1)
        match self.random.choices(list(kinds), list(kinds.values()))[0]:
            case "leaf":
                self.enter(name, path)
                return name
            case "call":
                return f"{name}({self.items(self.enter(name, path), depth - 1)})"
            case "region":
                inner = self.enter(f"region_{name}", path)
                return f"begin=region_{name} {self.items(inner, depth - 1)} end"
            case "hidden":
                return f"repeat({self.items(path, depth - 1)})"
            case "pause":
                self.paused = self.random.random() < 0.3
                return self.pause if self.paused else "resume"
            case "jump":
                self.enter("inner", self.enter(name, self.enter("outer", path)))
                return f"outer(catch({name}(inner(throw))))"


def check(play, mode, model, way, is_hot):
    script = " ".join(model.items(["main"], depth) for depth in range(7))
    passes = 300000 // model.paths.total() if is_hot else 1
    traced = play(f"repeat*{passes}({script} resume)", way=way,
                  PROFRT_MODE=mode, PROFRT_EXCLUDE=model.excluded, PROFRT_PRUNE=model.pruned)
    expected = {path: calls * passes for path, calls in model.paths.items() if calls}
    assert +traced.paths() == {"main": 1, **expected}


@pytest.mark.parametrize("seed", range(48))
def test_a_random_tree_comes_back_exactly(play, mode, seed):
    check(play, mode, Model(seed), list(WAYS)[seed // 4 % len(WAYS)], is_hot=seed % 4 >= 2)


@pytest.mark.parametrize("seed", range(8))
def test_also_when_every_pause_turns_the_hooks_off(play, wrapper_way, seed):
    check(play, MODES[seed // 4], Model(seed, "pause await_off"), wrapper_way, is_hot=False)
