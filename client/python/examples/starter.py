"""Your learner. Copy this file, and make it cheaper.

    python starter.py --practice mdnf:n=8,terms=2,width=3          on this computer
    python starter.py --ticket TICKET --list                       the contest's challenges
    python starter.py --ticket TICKET --challenge NAME             a practice lesson there
    python starter.py --ticket TICKET --challenge NAME --graded    for points

A lesson hides a function of lesson.rules.variables bits. A point is a string such as "0101".

    lesson.ask(point)         True, False, or None if the teacher keeps silent; it may also lie
    lesson.ask_all(points)    the same for many points, much more quickly
    lesson.guess(hypothesis)  a point at which you are wrong, or None if you are done

Each new point costs 1, and each guess lesson.rules.price. Keep your learner deterministic (seed
any randomness), and after a crash it gets back to where it was for free.
"""

from fallible import Dnf, Lesson, main


def learn(lesson: Lesson[str]) -> None:
    """Learn a monotone function with guesses alone. That works, but only for few variables."""
    terms: list[list[int]] = []  # [[1, 2], [3]] is x1&x2 | x3
    while (point := lesson.guess(Dnf(terms))) is not None:
        # The target is true here, and so wherever these variables are all 1.
        # Does it need all of them? lesson.ask can tell.
        terms.append([i + 1 for i, bit in enumerate(point) if bit == "1"])


if __name__ == "__main__":
    main(learn)
