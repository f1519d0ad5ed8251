"""Compare the time of "fallible run" with that of LearnLib's TTT and AALpy's KV.

All learn the same DFA, Mealy or Moore machine from the shortest counterexamples. The peers are timed
without start-up or reading the machine: LearnLib in a warm JVM and from its own simulator, and AALpy
with an exact oracle that is leaner than its own. "fallible run" is timed as a whole process. Each
figure is the least of several runs, as CPU seconds and, in brackets, seconds on the clock.
Build LearnLib's learner first: mvn -f client/java package
"""

import argparse
import os
import re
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

JAR = Path(__file__).parents[2] / "java" / "target" / "ttt.jar"
WARM_UP = 10  # runs, after which the JVM gets no faster

Seconds = tuple[float, float]  # of CPU, and on the clock


class BreadthFirstOracle(Oracle):
    def __init__(self, target: Any) -> None:
        super().__init__(target.get_input_alphabet(), AutomatonSUL(target))
        self.start = target.initial_state

    def find_cex(self, hypothesis: Any) -> tuple[Any, ...] | None:
        queue: list[tuple[Any, Any, tuple[Any, ...]]] = [(self.start, hypothesis.initial_state, ())]
        seen = set()
        mealy = hasattr(self.start, "output_fun")
        for p, q, word in queue:
            if not mealy and p.output != q.output:
                return word
            for letter in self.alphabet:
                if mealy and p.output_fun[letter] != q.output_fun[letter]:
                    return (*word, letter)
                if (pair := (p.transitions[letter], q.transitions[letter])) not in seen:
                    seen.add(pair)
                    queue.append((*pair, (*word, letter)))
        return None


def fallible_seconds(*arguments: str | Path) -> Seconds:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    program = os.environ.get("FALLIBLE_BIN", "fallible")
    command = [program, "run", *arguments, "--counterexample", "minimal", "--seed", "1", "--json"]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.perf_counter() - start


def aalpy_seconds(kind: str, file: Path) -> Seconds:
    target = load_automaton_from_file(file, kind)
    oracle = BreadthFirstOracle(target)
    cpu, start = time.process_time(), time.perf_counter()
    learned: Any = run_KV(oracle.alphabet, oracle.sul, oracle, kind, print_level=0)
    assert learned.size == target.size
    return time.process_time() - cpu, time.perf_counter() - start


def learnlib_seconds(kind: str, file: Path, runs: int) -> list[Seconds]:
    command: list[str | Path] = ["java", "-cp", JAR, "example.Simulation", kind, file, str(WARM_UP + runs)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return [(float(cpu), float(clock)) for cpu, clock in map(str.split, done.stderr.splitlines()[-runs:])]


def least(times: list[Seconds]) -> str:
    return f"{min(cpu for cpu, _ in times):.3f} ({min(clock for _, clock in times):.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    targets = ["dfa:states=500,letters=2", "mealy:states=1000,letters=10"]
    parser.add_argument("targets", nargs="*", default=targets)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    runs = range(args.runs)
    print("| target | AALpy KV | LearnLib TTT | `run` | `run --learner kv` |")
    print("|---|--:|--:|--:|--:|")
    for target in args.targets:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "target.dot")
            fallible_seconds(target, "--out", file)
            kind = re.findall(r'class="(\w+)"', file.read_text())[0]
            times = [
                [aalpy_seconds(kind, file) for _ in runs],
                learnlib_seconds(kind, file, args.runs),
                [fallible_seconds(file) for _ in runs],
                [fallible_seconds(file, "--learner", "kv") for _ in runs],
            ]
        print(f"| `{Path(target).name}` |", " | ".join(map(least, times)), "|", flush=True)


if __name__ == "__main__":
    main()
