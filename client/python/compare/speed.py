"""Compare the time of "fallible run" with that of AALpy's KV under an exact equivalence query.

AALpy gets its own perfect-knowledge oracle, in process, and is timed without start-up or reading
the automaton. "fallible run" is timed as a whole process. Both are CPU times, the least of the runs.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from aalpy.learning_algs import run_KV
from aalpy.oracles import PerfectKnowledgeEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import load_automaton_from_file


def fallible_seconds(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [os.environ.get("FALLIBLE_BIN", "fallible"), "run", *arguments, "--seed", "1", "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def aalpy_seconds(target: Any) -> float:
    alphabet, sul = target.get_input_alphabet(), AutomatonSUL(target)
    start = time.process_time()
    learned: Any = run_KV(
        alphabet, sul, PerfectKnowledgeEqOracle(alphabet, sul, target), "dfa", print_level=0
    )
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
