"""Compare the time of "fallible run" with that of AALpy's KV under an exact equivalence query.

AALpy is timed twice, without start-up or reading the automaton: with the exact oracle that it ships,
and with a leaner one. "fallible run" is timed as a whole process. All are CPU seconds, the least of
several runs.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from aalpy.base import Oracle
from aalpy.learning_algs import run_KV
from aalpy.oracles import PerfectKnowledgeEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import load_automaton_from_file


class BreadthFirstOracle(Oracle):
    def __init__(self, alphabet: list[Any], sul: Any, target: Any) -> None:
        super().__init__(alphabet, sul)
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


def aalpy_seconds(target: Any, kind: Any) -> float:
    oracle = kind(target.get_input_alphabet(), AutomatonSUL(target), target)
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
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print("| target | AALpy, its own oracle | AALpy, a lean oracle | `run`, minimal | `run`, random |")
    print("|---|--:|--:|--:|--:|")
    for target in args.targets:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "target.dot")
            fallible_seconds(target, "--out", file)
            automaton = load_automaton_from_file(file, "dfa")
            timers = [
                partial(aalpy_seconds, automaton, PerfectKnowledgeEqOracle),
                partial(aalpy_seconds, automaton, BreadthFirstOracle),
                partial(fallible_seconds, file, "--counterexample", "minimal"),
                partial(fallible_seconds, file, "--counterexample", "random"),
            ]
            cells = [f"{min(timer() for _ in range(args.runs)):.3f}" for timer in timers]
        print(f"| `{Path(target).name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
