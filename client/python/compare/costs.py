"""Compare what AALpy, LearnLib and the built-in learners pay the same teacher for the same targets.

Every learner gets a daemon of its own with the same seed, and so the same lessons. All know a
counterexample's label without asking. The table has mean costs: distinct words plus equivalence
queries, or for a Mealy machine resets plus symbols.
Build LearnLib's learner first: mvn -f client/java package
"""

import argparse
import json
import os
import re
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from fallible import Learner, Teacher, aalpy, practice

JAR = Path(__file__).parents[2] / "java" / "target" / "ttt.jar"


def output(*command: str | Path) -> str:
    """Run a learner, which fails unless it has solved its lesson."""
    environment = os.environ | {"FALLIBLE_TICKET": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_python(learner: Learner, teacher: Teacher) -> int:
    report = teacher.play(learner)
    assert report.solved, report
    return report.cost.total


def in_java(teacher: Teacher) -> int:
    counts = re.findall(r"(\d+) (\w+)", output("java", "-jar", JAR, teacher.address))
    count = {name: int(n) for n, name in counts}
    return count["resets"] + count["symbols"] if "resets" in count else sum(count.values())


def built_in(name: str, teacher: Teacher) -> int:
    program = os.environ.get("FALLIBLE_BIN", "fallible")
    report = json.loads(output(program, "learn", "--server", teacher.address, "--learner", name, "--json"))
    return int(report["cost"])


def is_language(target: str) -> bool:
    with practice(target) as teacher:
        return teacher.open().rules.domain == "words"


LEARNERS: dict[str, Callable[[Teacher], int]] = {
    "AALpy L\\*": partial(in_python, aalpy.lstar),
    "AALpy KV": partial(in_python, aalpy.kv),
    "AALpy L#": partial(in_python, aalpy.lsharp),
    "LearnLib TTT": in_java,
    **{f"`{name}`": partial(built_in, name) for name in ("lstar", "kv", "hunch")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    targets = ["dfa:states=100,letters=2", "dfa:states=50,letters=10", "mealy:states=50,letters=10"]
    parser.add_argument("targets", nargs="*", default=targets)
    parser.add_argument("--lessons", type=int, default=5)
    args = parser.parse_args()
    print("| target | counterexamples |", " | ".join(LEARNERS), "|")
    print("|---|---|" + "--:|" * len(LEARNERS))
    for target in args.targets:
        for style in "minimal", "random":
            cells = [f"`{target}`", style]
            for name, cost in LEARNERS.items():
                with practice(target, "--counterexample", style, "--seed", "1") as teacher:
                    if name == "AALpy L#" and is_language(target):  # it would pay for every prefix
                        cells.append("")
                    else:
                        cells.append(f"{mean(cost(teacher) for _ in range(args.lessons)):,.0f}")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
