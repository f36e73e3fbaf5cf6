"""Beam search for titles with no repeated word."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from titlewright.runtime.arrays import Array

#: Takes each beam's last two choices, and scores every next one: [beams] twice to
#: [beams, choices + 1]. The last choice is the edge of the title, at its start and its end.
Step = Callable[[Array, Array], Array]


def beam_search(
    step: Step, choices: int, *, beam: int, longest: int, opening: Sequence[int] = ()
) -> Iterator[tuple[Array, Array]]:
    """For each length, the beam's titles [beams, length] and their scores if ended there."""
    edge = choices
    paths = np.array([[edge, edge, *opening]], np.intp)
    scores = np.zeros(1)
    while True:
        following = scores[:, None] + step(paths[:, -2], paths[:, -1])
        if length := paths.shape[1] - 2:
            yield paths[:, 2:], following[:, edge].copy()
        # A title repeats none of its own words, nor the mark of its start.
        following[np.arange(len(paths))[:, None], paths] = -np.inf
        flat = following.ravel()
        best = np.flatnonzero(flat >= np.sort(flat)[-beam:][0])
        best = best[np.argsort(-flat[best], kind="stable")[:beam]]
        best = best[np.isfinite(flat[best])]
        if length >= longest or not best.size:
            return
        paths = np.column_stack([paths[best // (choices + 1)], best % (choices + 1)])
        scores = flat[best]
