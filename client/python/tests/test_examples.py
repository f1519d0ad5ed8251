from pathlib import Path
from typing import Any

import pytest
import tolerant
from conftest import EXAMPLES, script

from fallible import FallibleError, aalpy, practice


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("starter.py", "mdnf:n=8,terms=2,width=3"),
        ("monotone.py", "mdnf:n=32,terms=8,width=4"),
        ("tolerant.py", "mdnf:n=32,terms=8,width=4"),
        ("with_aalpy.py", "dfa:states=20,letters=2"),
    ],
)
def test_an_example_solves_its_lesson(name: str, target: str) -> None:
    done = script(name, "--practice", target, "--seed", "1")
    assert (done.returncode, done.stdout.split(":")[0], done.stderr) == (0, "solved", "")


def test_the_monotone_learner_is_short() -> None:
    assert len((EXAMPLES / "monotone.py").read_text().splitlines()) <= 25


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--practice", "x1&x2&x3", "--max-queries", "2"], 1, "budget"),
        (["--practice", "x1", "--oracle", "psychic"], 2, "psychic"),
        (["--practice", "missing.json"], 2, "missing.json"),
        (["--practice"], 2, "needs a target"),
        (["--ticket", "missing.ticket"], 2, "missing.ticket"),
    ],
)
def test_a_failure_is_explained(arguments: list[str], status: int, message: str) -> None:
    done = script("monotone.py", *arguments)
    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_missing_program_is_explained(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("FALLIBLE_BIN", str(tmp_path / "absent"))
    assert "set FALLIBLE_BIN" in script("monotone.py", "--practice", "x1").stderr


@pytest.mark.parametrize(
    "oracle",
    [
        "imq:p=0.5",
        "lmq:omissions=8,adversary=boundary",
        "mmq:lies=8,adversary=first",
        "mmq:lies=8,adversary=boundary",
        "mmq:lies=8,adversary=poison",
    ],
)
def test_the_tolerant_learner_survives(oracle: str) -> None:
    with practice(
        "mdnf:n=24,terms=6,width=4", "--oracle", oracle, "--max-queries", "2000", "--seed", "1"
    ) as teacher:
        for _ in range(3):
            report = teacher.play(tolerant.learn)
            assert report.solved
            assert report.disclosure
            assert report.disclosure.unanswered or report.disclosure.lies


@pytest.mark.parametrize("learner", [aalpy.lstar, aalpy.kv])
@pytest.mark.parametrize("style", ["minimal", "random", "maximal"])
def test_aalpy_pays_at_most_one_query_a_word(
    learner: Any, style: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    words: set[tuple[str, ...]] = set()
    query = aalpy.LessonSUL.query

    def noted(sul: aalpy.LessonSUL, word: tuple[str, ...]) -> list[bool | str | None]:
        words.add(tuple(word))
        return query(sul, word)

    monkeypatch.setattr(aalpy.LessonSUL, "query", noted)
    with practice("dfa:states=12,letters=3", "--counterexample", style, "--seed", "1") as teacher:
        report = teacher.play(learner)
    assert report.solved
    assert len(words) - report.cost.equivalence < report.cost.membership <= len(words)


@pytest.mark.parametrize(
    ("target", "oracle", "message"),
    [
        ("x1", "mq", "words"),
        ("dfa", "lmq:omissions=1,adversary=first", "every answer"),
        ("dfa", "mmq:lies=1,adversary=first", "honest"),
    ],
)
def test_aalpy_says_what_it_cannot_do(target: str, oracle: str, message: str) -> None:
    flags = ["--oracle", oracle, "--seed", "1", "--counterexample", "minimal"]
    with (
        practice(target.replace("dfa", "dfa:states=5"), *flags) as teacher,
        pytest.raises(FallibleError, match=message),
    ):
        teacher.play(aalpy.kv)
