"""A command line for a learner's script."""

import argparse
import sys
from typing import Any, NoReturn

from .errors import FallibleError, Unreachable
from .hypotheses import Hypothesis
from .lesson import Lesson
from .local import practice
from .pipe import pipe
from .report import Report
from .teacher import AlreadyAttempted, Attempt, Learner, Teacher, play


def main(learner: Learner) -> NoReturn:
    """Run a learner as the command line says. Exit with 0 only if every lesson succeeded."""
    parser = argparse.ArgumentParser(
        description="Play a lesson against a fallible teacher.", allow_abbrev=False
    )
    add = parser.add_argument
    add("--ticket", metavar="FILE", help="your team's ticket for a contest (default $FALLIBLE_TICKET)")
    add("--server", metavar="ADDRESS", help="the teacher's address (default the ticket's, or 127.0.0.1:7400)")
    add("--challenge", metavar="NAME", default="", help="the challenge, if there are several")
    add("--yes", action="store_true", help="with --graded, start a further attempt without asking")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--list", action="store_true", help="list the challenges")
    add("--graded", action="store_true", help="play a graded attempt, or resume the open one")
    add("--lesson", metavar="ID", help="resume a lesson; repeated queries are free")
    add(
        "--practice",
        nargs=argparse.REMAINDER,
        help="start a teacher here: what follows is a handout's practice/NAME.json,"
        " or a target and flags as for 'fallible serve'",
    )
    args = parser.parse_args()
    if args.practice == []:
        parser.error("--practice needs a target, such as mdnf:n=32,terms=8,width=4")

    # An error before the learner starts is about the set-up, and one line says it all.
    # After that, a traceback shows the learner's line that is at fault.
    started = False

    def watched(lesson: Lesson[Any]) -> Hypothesis | None:
        nonlocal started
        started = True
        return learner(lesson)

    try:
        with practice(*args.practice) if args.practice else Teacher(args.server, args.ticket) as teacher:
            reports = _run(teacher, watched, args)
    except FallibleError as error:
        if started:
            raise
        parser.exit(1 if isinstance(error, Unreachable) else 2, f"{parser.prog}: {error}\n")
    sys.exit(0 if all(report.succeeded for report in reports) else 1)


def _run(teacher: Teacher, learner: Learner, args: argparse.Namespace) -> list[Report]:
    if pipe():  # whoever started the script prints the report
        teacher.play(learner)
        return []
    if args.list:
        for challenge in teacher.challenges():
            print(f"{challenge.name}\t{challenge.description}")
        return []
    if args.graded:
        attempt = _attempt(teacher, learner, args)
        print(*attempt.reports, sep="\n")
        print(
            f"attempt {attempt.number}: {attempt.points:.1f} points; attempts left: {attempt.attempts_left}"
        )
        return attempt.reports
    report = (
        play(learner, teacher.resume(args.lesson)) if args.lesson else teacher.play(learner, args.challenge)
    )
    print(report)
    return [report]


def _attempt(teacher: Teacher, learner: Learner, args: argparse.Namespace) -> Attempt:
    try:
        return teacher.play_graded(learner, args.challenge, another=args.yes)
    except AlreadyAttempted as warning:
        if not sys.stdin.isatty() or input(f"{warning}. Start it? [y/N] ").strip().lower() not in (
            "y",
            "yes",
        ):
            raise AlreadyAttempted(f"{warning}; --yes starts it") from None
    return teacher.play_graded(learner, args.challenge, another=True)
