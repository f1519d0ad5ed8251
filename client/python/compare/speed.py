"""Compare the time of "fallible run" with that of AALpy's KV under an exact equivalence query.

AALpy gets a plain breadth-first oracle in its own process, which is quicker than the exact one that
it ships, and is timed without start-up or reading the automaton.
"fallible run" is timed as a whole process. Both are CPU times, the least of the runs.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from aalpy.base import Oracle
from aalpy.learning_algs import run_KV
from aalpy.SULs import AutomatonSUL
from aalpy.utils import load_automaton_from_file


class ShortestDifference(Oracle):
    def __init__(self, target: Any) -> None:
        super().__init__(target.get_input_alphabet(), AutomatonSUL(target))
        self.start = target.initial_state

    def find_cex(self, hypothesis: Any) -> tuple[Any, ...] | None:
        queue: list[tuple[Any, Any, tuple[Any, ...]]] = [(self.start, hypothesis.initial_state, ())]
        seen = set()
        for p, q, word in queue:
            if p.is_accepting != q.is_accepting:
                return word
            for letter in self.alphabet:
                if (pair := (p.transitions[letter], q.transitions[letter])) not in seen:
                    seen.add(pair)
                    queue.append((*pair, (*word, letter)))
        return None


def fallible_seconds(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [os.environ.get("FALLIBLE_BIN", "fallible"), "run", *arguments, "--seed", "1", "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def aalpy_seconds(target: Any) -> float:
    oracle = ShortestDifference(target)
    start = time.process_time()
    learned: Any = run_KV(oracle.alphabet, oracle.sul, oracle, "dfa", print_level=0)
    seconds = time.process_time() - start
    assert learned.size == target.size
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", default=["dfa:states=500,letters=2", "dfa:states=300,letters=32"]
    )
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    print("| target | AALpy KV | `run`, minimal counterexamples | `run`, random counterexamples |")
    print("|---|--:|--:|--:|")
    for target in args.targets:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "target.dot")
            fallible_seconds(target, "--out", file)
            automaton = load_automaton_from_file(file, "dfa")
            theirs = min(aalpy_seconds(automaton) for _ in range(args.runs))
            ours = [
                min(fallible_seconds(file, "--counterexample", style) for _ in range(args.runs))
                for style in ("minimal", "random")
            ]
        cells = [
            Path(target).name,
            f"{theirs:.2f} s",
            *(f"{s:.3f} s, {theirs / s:.1f} times as fast" for s in ours),
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
