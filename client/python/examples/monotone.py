"""Angluin's learner of monotone DNF, for an honest teacher."""

from fallible import Dnf, Lesson, main


def learn(lesson: Lesson[str]) -> None:
    terms: list[list[int]] = []
    while (point := lesson.guess(Dnf(terms))) is not None:
        # The target is true at the point. Turn off every variable that it can do without.
        for i in range(len(point)):
            lower = point[:i] + "0" + point[i + 1 :]
            if point[i] == "1" and lesson.ask(lower):
                point = lower
        terms.append([i + 1 for i, bit in enumerate(point) if bit == "1"])


if __name__ == "__main__":
    main(learn)
