"""A script works unchanged under --exec."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from conftest import EXAMPLES, script


def run(path: Path, *arguments: str) -> tuple[dict[str, Any], str]:
    program = shlex.join([sys.executable, str(path)])
    command = [os.environ["FALLIBLE_BIN"], "run", *arguments, "--seed", "1", "--json", "--exec", program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("monotone.py", ["mdnf:n=16,terms=4,width=3"]),
        ("tolerant.py", ["mdnf:n=16,terms=4,width=3", "--oracle", "imq:p=0.3"]),
        ("with_aalpy.py", ["dfa:states=8"]),
    ],
)
def test_an_example_costs_what_it_does_over_grpc(name: str, arguments: list[str]) -> None:
    report, errors = run(EXAMPLES / name, *arguments)
    assert report["solved"]
    assert "Traceback" not in errors
    assert script(name, "--practice", *arguments, "--seed", "1").stdout.startswith(
        f"solved: cost {report['cost']} "
    )


CHATTY = """
import fallible
from fallible import BadPoint, Branch, BudgetExceeded

def learn(lesson):
    print("thinking", flush=True)
    try:
        lesson.ask("0")
    except BadPoint:
        print("refused")
    lesson.ask_all(["00", "01", "10"])
    print("spent", lesson.cost.total)
    return Branch(1, False, True)

print("starting")
with START as teacher:
    print(teacher.play(learn).state)
"""


@pytest.mark.parametrize(
    ("start", "flags", "state"),
    [
        ("fallible.Teacher(ticket='absent.ticket')", ["--class", "tree", "--proper"], "solved"),
        ("fallible.practice('mdnf')", ["--no-equivalence"], "open"),
    ],
)
def test_a_script_may_print_and_catch_refusals(
    tmp_path: Path, start: str, flags: list[str], state: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    (tmp_path / "chatty.py").write_text(CHATTY.replace("START", start))
    report, errors = run(tmp_path / "chatty.py", "x1 | x1&x2", *flags)
    assert report["solved"]
    assert f"starting\nthinking\nrefused\nspent 3\n{state}\n" in errors


def test_a_spent_budget_is_the_failure() -> None:
    report, errors = run(EXAMPLES / "monotone.py", "mdnf", "--max-queries", "10")
    assert report["state"] == "budget spent"
    assert "budget" in report["failure"]
    assert "Traceback" not in errors


def test_a_crash_leaves_the_lesson_open(tmp_path: Path) -> None:
    (tmp_path / "crash.py").write_text("import fallible\nfallible.main(lambda lesson: 1 / 0)\n")
    report, errors = run(tmp_path / "crash.py", "x1")
    assert report["state"] == "open"
    assert "ZeroDivisionError" in errors


DIAGRAM = """
import fallible

d = fallible.Diagram(order=[1, 2])
d.add(1, low=0, high=d.add(2, low=1, high=0))
with fallible.Teacher() as teacher:
    teacher.play(lambda lesson: d)
"""


def test_a_diagram_goes_through_the_pipe(tmp_path: Path) -> None:
    (tmp_path / "learner.py").write_text(DIAGRAM)
    report, _ = run(tmp_path / "learner.py", "x1 & !x2")
    assert report["solved"]
