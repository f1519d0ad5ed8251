"""Count the runs in which "fallible run --switches", picire and Go's bisect find every cause.

All three question the same simulated command. fallible is told nothing of its noise. The peers
get a wrapper that knows it, and repeats each test as often as needed. picire finds one cause, so
it is called again on each largest setting that has no known cause and still fails.

    pip install picire==21.8
    go install golang.org/x/tools/cmd/bisect@v0.54.0
"""

import argparse
import functools
import json
import os
import random
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import picire

Setting = frozenset[int]
Causes = set[Setting]

FALLIBLE = os.environ.get("FALLIBLE_BIN", "fallible")
PASS, FAIL, UNRESOLVED = 0, 1, 125
LEAD = 3  # by which one outcome must win a vote under 5% flips: wrong once in 7,000
TRIES = 9  # for a failure that shows half the time: missed once in 500
GIVE_UP = 3_000  # runs, after which a peer that is lost counts as wrong

# The command that the programs run. It has this process decide its output and exit status.
RELAY = 'echo "$*" >"$0/ask"; read -r status text <"$0/reply"; printf %b "$text"; exit "$status"'


class Box:
    """A command that fails for some causes, and counts its runs."""

    def __init__(self, switches: int, shape: str, noise: str, seed: int) -> None:
        self.all, self.noise, self.seed, self.runs = frozenset(range(switches)), noise, seed, 0
        self.random = random.Random(f"{shape} {seed}")
        self.causes = self.draw(shape)

    def draw(self, shape: str) -> Causes:
        """Return one cause of three switches, or four of one to three."""
        pool = self.random.sample(sorted(self.all), 12)
        if shape == "one":
            return {frozenset(pool[:3])}
        if shape == "apart":
            return {frozenset(pool[i : i + self.random.randint(1, 3)]) for i in range(0, 12, 3)}
        while True:
            causes = {frozenset(self.random.sample(pool[:7], self.random.randint(1, 3))) for _ in range(4)}
            overlap = sum(map(len, causes)) > len(frozenset().union(*causes))
            if len(causes) == 4 and overlap and not any(a < b for a in causes for b in causes):
                return causes

    def run(self, on: Setting) -> int:
        self.runs += 1
        fails = any(cause <= on for cause in self.causes)
        if self.noise == "unresolved" and on and random.Random(f"{self.seed} {sorted(on)}").random() < 0.1:
            return UNRESOLVED
        if self.noise == "flipped":
            fails ^= self.random.random() < 0.05
        if self.noise == "half":
            fails &= self.random.random() < 0.5
        return FAIL if fails else PASS

    def fails(self, on: Setting) -> bool:
        """Be the peers' wrapper. A setting that is unresolved stays so, and counts as a pass."""
        if self.noise == "half":
            return any(self.run(on) == FAIL for _ in range(TRIES))
        lead = 0
        while abs(lead) < (LEAD if self.noise == "flipped" else 1):
            lead += 1 if self.run(on) == FAIL else -1
        return lead > 0


def relayed(program: list[str], arguments: list[str], reply: Callable[[str], tuple[int, str]]) -> str:
    """Return the output of a program whose command is answered by reply."""
    with tempfile.TemporaryDirectory() as folder:
        ask, answer = Path(folder, "ask"), Path(folder, "reply")
        os.mkfifo(ask)
        os.mkfifo(answer)

        def serve() -> None:
            while line := ask.read_text():
                answer.write_text("{} {}\n".format(*reply(line.strip())))

        server = threading.Thread(target=serve)
        server.start()
        try:
            words = [*program, "sh", "-c", RELAY, folder, *arguments]
            return subprocess.run(words, capture_output=True, text=True).stdout
        finally:
            ask.write_text("")
            server.join()


def by_fallible(box: Box, *flags: str) -> Causes:
    with tempfile.NamedTemporaryFile("w") as names:
        print(*sorted(box.all), sep="\n", file=names, flush=True)
        program = [FALLIBLE, "run", "--json", "--seed", str(box.seed), *flags, "--switches", names.name, "--"]
        report = json.loads(relayed(program, [], lambda on: (box.run(frozenset(map(int, on.split()))), "")))
    if report["state"] != "tested" or any(cause["without"] for cause in report["causes"]):
        return set()
    return {frozenset(map(int, cause["with"])) for cause in report["causes"]}


def by_picire(box: Box) -> Causes:
    fails = functools.cache(box.fails)
    causes: Causes = set()
    largest = {box.all}
    while box.runs < GIVE_UP and (start := next(filter(fails, sorted(largest, key=sorted)), None)):
        reduce = picire.DD(
            lambda on, _: picire.Outcome.FAIL if fails(frozenset(on)) else picire.Outcome.PASS,
            subset_iterator=picire.config_iterators.skip,
            complement_iterator=picire.config_iterators.backward,
        )
        cause = frozenset(reduce(sorted(start)))
        causes.add(cause)
        below = {on - {switch} if cause <= on else on for on in largest for switch in cause}
        largest = {on for on in below if not any(on < other for other in below)}
    return {cause for cause in causes if not any(other < cause for other in causes)}


def matching(pattern: str, switches: Setting) -> Setting:
    """Return the switches whose numbers end in the bits that a pattern of bisect adds and takes away."""
    matched = switches if pattern.startswith("-") else frozenset()
    for sign, suffix in re.findall(r"([+-]?)(\w+)", pattern):
        digits, width = (suffix[1:], 4) if suffix[0] == "x" else (suffix, 1)
        bits, modulus = (0, 1) if suffix in "yn" else (int(digits, 2**width), 2 ** (width * len(digits)))
        some = {switch for switch in switches if switch % modulus == bits}
        matched = matched - some if sign == "-" else matched | some
    return matched


def by_bisect(box: Box) -> Causes:
    def reply(text: str) -> tuple[int, str]:
        pattern = text.lstrip("v!")
        matched = matching(pattern, box.all)
        inverted = (text.count("!") + (pattern == "n")) % 2
        lines = "".join(rf"switch {switch} [bisect-match 0x{switch:016x}]\n" for switch in matched)
        return int(box.fails(box.all - matched if inverted else matched)), lines

    sets = relayed(["bisect", "-count=1"], ["PATTERN"], reply).split("--- change set")[1:]
    return {frozenset(map(int, re.findall(r"switch (\d+)", text))) for text in sets}


def compare_times(switches: int, sleep: float) -> None:
    """Time a search with one job and with eight, and as many runs in a shell's loop."""
    test = f'sleep {sleep}; case "$*" in *"<3>"*"<20>"*|*"<9>"*) exit 1; esac'
    labels = [f"<{switch}>" for switch in range(switches)]

    def timed(*words: str) -> tuple[float, str]:
        start = time.perf_counter()
        output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        return time.perf_counter() - start, output

    with tempfile.NamedTemporaryFile("w") as names:
        print(*labels, sep="\n", file=names, flush=True)
        search = [FALLIBLE, "run", "--json", "--seed", "1", "--switches", names.name]
        alone, report = timed(*search, "--", "sh", "-c", test, "sh")
        eight, _ = timed(*search, "--jobs", "8", "--", "sh", "-c", test, "sh")
    runs = json.loads(report)["runs"]
    repeat = f'for _ in $(seq {runs}); do sh -c "$0" sh "$@" || :; done'
    loop, _ = timed("sh", "-c", repeat, test, *labels[::2])
    print(f"{runs} runs: a shell's loop {loop:.2f} s; one job {alone / loop:.2f} times that")
    print(f"eight jobs {eight / alone:.2f} times one")


TOOLS: dict[str, Callable[[Box], Causes]] = {
    "monotone": lambda box: by_fallible(box, "--class", "monotone"),
    "default": by_fallible,
    "picire": by_picire,
    "bisect": by_bisect,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--switches", type=int, default=256)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=["monotone", "picire", "bisect"])
    parser.add_argument("--sleep", type=float, help="compare times, on a command of so many seconds")
    args = parser.parse_args()
    if args.sleep is not None:
        compare_times(args.switches, args.sleep)
        return
    noises = ["clean", "unresolved", "flipped", "half"]
    print("| causes | tool |", " | ".join(noises), "|")
    for shape in ["one", "apart", "overlapping"]:
        for tool in args.tools:
            cells = []
            for noise in noises:
                boxes = [Box(args.switches, shape, noise, seed) for seed in range(args.seeds)]
                right = mean(TOOLS[tool](box) == box.causes for box in boxes)
                cells.append(f"{mean(box.runs for box in boxes):,.0f}" + f" ({right:.0%})" * (right < 1))
            print(f"| {shape} | {tool} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
