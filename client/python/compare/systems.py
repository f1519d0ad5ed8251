"""Compare what AALpy and fallible spend on learning Mealy machines that are run as black boxes.

A cost is the resets plus symbols that reach the machine, as a mean over seeds. AALpy's L# and KV
test with RandomWp, and are stopped at the first hypothesis that is right. fallible runs with its
defaults to the end, through this script as its adapter.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from aalpy.learning_algs import run_KV, run_Lsharp
from aalpy.oracles import RandomWpMethodEqOracle
from aalpy.SULs import AutomatonSUL
from aalpy.utils import bisimilar, load_automaton_from_file

FALLIBLE = os.environ.get("FALLIBLE_BIN", "fallible")
NOISES = {"clean": (0, 0), "late": (0.01, 0), "lost": (0, 0.002)}
"""The chances that a reply is late, and that an input is lost. Either shows as a time-out."""


class Metered(AutomatonSUL):
    cost = 0

    def pre(self) -> None:
        self.cost += 1
        super().pre()

    def step(self, letter: Any = None) -> Any:
        self.cost += letter is not None
        return super().step(letter)


class UntilRight(RandomWpMethodEqOracle):
    truth: Any

    def find_cex(self, hypothesis: Any) -> Any:
        return None if bisimilar(hypothesis, self.truth) else super().find_cex(hypothesis)


def peer(learn: Callable[..., Any], model: Path, seed: int) -> int:
    random.seed(seed)
    machine = load_automaton_from_file(model, "mealy")
    letters, system = machine.get_input_alphabet(), Metered(machine)
    oracle = UntilRight(letters, system, num_tests=sys.maxsize)
    oracle.truth = load_automaton_from_file(model, "mealy")
    learn(letters, system, oracle, "mealy", print_level=0)
    return system.cost


def adapt(model: Path, noise: str) -> None:
    """Be the machine on standard input and output. Its accidents differ from run to run."""
    machine, (late, lost) = load_automaton_from_file(model, "mealy"), NOISES[noise]
    letters = {letter.strip(): letter for letter in machine.get_input_alphabet()}
    for line in map(str.strip, sys.stdin):
        coin = random.random()
        if line == "RESET":
            machine.reset_to_initial()
        elif coin < lost:
            print("TIMEOUT", flush=True)
        else:
            output = str(machine.step(letters[line])).strip()
            print("TIMEOUT" if coin < late else output, flush=True)


def ours(model: Path, noise: str, seed: int) -> tuple[bool, int, int]:
    """Return whether the result is right, the cost until it was found, and the whole cost."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, result = Path(folder, "inputs.txt"), Path(folder, "result.dot")
        inputs.write_text("\n".join(sorted(load_automaton_from_file(model, "mealy").get_input_alphabet())))
        run = [FALLIBLE, "run", "--inputs", str(inputs), "--seed", str(seed), "--json", "--out", str(result)]
        adapter = [sys.executable, __file__, str(model), "--adapt", noise]
        report = json.loads(subprocess.check_output([*run, "--", *adapter]))
        right = subprocess.run([FALLIBLE, "compare", model, result], capture_output=True).returncode == 0
        return right, report["cost_to_result"], report["cost"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, help="Mealy machines in DOT")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--noise", choices=NOISES, default="clean", help="AALpy runs only if clean")
    parser.add_argument("--adapt", choices=NOISES, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.adapt:
        adapt(args.models[0], args.adapt)
        return
    seeds = range(1, args.seeds + 1)
    print("| model | AALpy L# | AALpy KV | until found | in all | right |\n|---|" + "--:|" * 5)
    for model in args.models:
        cells = [
            f"{mean(peer(learn, model, seed) for seed in seeds):,.0f}" if args.noise == "clean" else ""
            for learn in (run_Lsharp, run_KV)
        ]
        right, found, whole = zip(*(ours(model, args.noise, seed) for seed in seeds), strict=True)
        cells += [f"{mean(found):,.0f}", f"{mean(whole):,.0f}", f"{sum(right)} of {len(right)}"]
        print("|", " | ".join([model.stem, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
