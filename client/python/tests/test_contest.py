import json
import shutil
import sys
from pathlib import Path

import monotone
import pytest
from conftest import EXAMPLES, Daemon, Serve, script

import fallible
from fallible import Lesson, Teacher
from fallible.ticket import Ticket

CONTEST = """
name: Test
start: 2000-01-01T00:00:00Z
end: 2999-01-01T00:00:00Z
challenges:
  - {name: honest, target: "mdnf:n=24,terms=6,width=4", budget: 2000, par: 100, lessons: 3, attempts: 2}
"""


@pytest.fixture
def contest(serve: Serve, tmp_path: Path) -> Daemon:
    (tmp_path / "contest.yaml").write_text(CONTEST)
    (tmp_path / "roster.csv").write_text("name\nred\n")
    daemon = serve("contest.yaml", "--web", "127.0.0.1:0")
    daemon.read_until("the instructor's ticket")
    daemon.command("contest", "enrol", "roster.csv")
    return daemon


@pytest.fixture
def ticket(contest: Daemon) -> Path:
    return contest.folder / "tickets" / "red.ticket"


def test_a_ticket_is_all_that_is_needed(
    contest: Daemon, ticket: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    with Teacher(contest.address) as stranger, pytest.raises(fallible.BadTicket):
        stranger.open()
    monkeypatch.setenv("FALLIBLE_TICKET", str(ticket))
    with Teacher() as teacher:
        lesson = teacher.open("honest")
        report = fallible.play(monotone.learn, lesson)
        assert report.solved
        assert report.disclosure
        assert isinstance(report.disclosure.target, fallible.Dnf)
        assert len(report.disclosure.target.sets) == report.cost.equivalence - 1
        contest.command("contest", "revoke", "red")
        with pytest.raises(fallible.BadTicket):
            teacher.open("honest")


def test_a_ticket_follows_the_server_and_survives_an_editor(contest: Daemon, ticket: Path) -> None:
    fields = json.loads(ticket.read_text()) | {"address": "moved.invalid:1"}
    for encoding in "utf-8-sig", "utf-16":
        ticket.write_text(json.dumps(fields, indent=2), encoding=encoding, newline="\r\n")
        with Teacher(contest.address, ticket) as teacher:
            assert [challenge.name for challenge in teacher.challenges()] == ["honest"]


def test_a_server_that_the_ticket_does_not_name_is_not_trusted(ticket: Path) -> None:
    ticket.write_text(json.dumps(json.loads(ticket.read_text()) | {"server_name": "other.invalid"}))
    with Teacher(ticket=ticket, patience=0.1) as teacher, pytest.raises(fallible.Unreachable):
        teacher.challenges()


@pytest.mark.parametrize("text", ["", "[]", "{", '{"address": "a:1", "server_name": "s", "token": 7}'])
def test_a_damaged_ticket_is_named(text: str, tmp_path: Path) -> None:
    (tmp_path / "red.ticket").write_text(text)
    with pytest.raises(fallible.BadTicket, match=r"red\.ticket is not a ticket"):
        Ticket.read(tmp_path / "red.ticket")


def test_a_crashed_attempt_is_resumed_for_free(ticket: Path) -> None:
    played: list[Lesson[str]] = []

    def crash_in_the_second(lesson: Lesson[str]) -> None:
        played.append(lesson)
        if len(played) == 2:
            lesson.guess(fallible.Dnf())
            raise ZeroDivisionError
        monotone.learn(lesson)

    with Teacher(ticket=ticket) as teacher:
        with pytest.raises(ZeroDivisionError):
            teacher.play_graded(crash_in_the_second, "honest")
        attempt = teacher.play_graded(monotone.learn, "honest")
    assert (attempt.number, attempt.attempts_left) == (1, 1)
    assert [r.lesson for r in attempt.reports[:2]] == [lesson.id for lesson in played]
    assert [(r.state, r.cost.equivalence) for r in attempt.reports] == [("solved", 7)] * 3
    thrift = sum(100 / (100 + r.cost.total) for r in attempt.reports) / 3
    assert attempt.points == pytest.approx(100 * (3 + thrift) / 4, abs=0.001)


def test_a_further_attempt_must_be_asked_for(ticket: Path) -> None:
    graded = ["--ticket", str(ticket), "--challenge", "honest", "--graded"]
    assert "attempt 1: " in script("monotone.py", *graded).stdout
    assert "--yes starts it" in script("monotone.py", *graded).stderr
    with Teacher(ticket=ticket) as teacher:
        attempt = teacher.play_graded(lambda _: None, "honest", another=True)
        assert (attempt.number, attempt.points, attempt.attempts_left) == (2, 0, 0)
        with pytest.raises(fallible.QuotaExceeded):
            teacher.play_graded(monotone.learn, "honest", another=True)
        with pytest.raises(fallible.ChallengeNotFound, match="honest"):
            teacher.play_graded(monotone.learn, "other")


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_a_script_is_graded_unchanged_in_the_sandbox(contest: Daemon) -> None:
    folder = contest.folder / "submissions" / "red"
    folder.mkdir(parents=True)
    shutil.copy(EXAMPLES / "monotone.py", folder)
    contest.command("contest", "grade", "submissions", "--exec", f"{sys.executable} monotone.py")
    contest.command("contest", "export")
    lessons = (contest.folder / "results" / "lessons.csv").read_text().splitlines()[1:]
    assert [",solved," in row and ",submission," in row for row in lessons] == [True] * 3
