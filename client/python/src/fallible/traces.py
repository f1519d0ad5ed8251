"""What is known of a machine with outputs."""

from collections.abc import Iterable
from itertools import pairwise

from .points import Trace, Word


class TraceTree:
    """The outputs that have been received, with one node for each prefix of a word."""

    def __init__(self, *, moore: bool) -> None:
        self._first = 0 if moore else 1  # the length of the shortest prefix that has an output
        self._children: dict[tuple[int, int], int] = {}  # by node and letter; node 0 is the empty word
        self._outputs: dict[int, str | None] = {}

    def trace(self, word: Word) -> Trace | None:
        """Return the outputs along a word, if they have all been received."""
        path = [0]
        for letter in word:
            child = self._children.get((path[-1], letter))
            if child is None:
                return None
            path.append(child)
        if self._first == 0 and 0 not in self._outputs:
            return None
        return tuple(self._outputs[node] for node in path[self._first :])

    def add(self, word: Word, trace: Trace, *, overrule: bool = False) -> None:
        """Keep the outputs along a word. Those that are known stay, unless they are overruled."""
        path = [0]
        for letter in word:
            path.append(self._children.setdefault((path[-1], letter), len(self._children) + 1))
        for node, output in zip(path[self._first :], trace, strict=True):
            if overrule or node not in self._outputs:
                self._outputs[node] = output

    def missing(self, words: Iterable[Word]) -> list[Word]:
        """Return, in order, the words that are unknown and no prefix of another."""
        unknown = [word for word in dict.fromkeys(words) if self.trace(word) is None]
        prefixes = {word for word, later in pairwise(sorted(unknown)) if later[: len(word)] == word}
        return [word for word in unknown if word not in prefixes]
