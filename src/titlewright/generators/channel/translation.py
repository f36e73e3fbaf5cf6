"""IBM Model 1: P(title word | document word), by EM on sparse matrices."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from titlewright.runtime.arrays import Array

_BLOCK_CELLS = 2_000_000


@dataclass
class _Block:
    """The parameters of some title words, and the events that they explain.

    An event is a title word in one pair. `links[event, parameter]` is the count, in that pair's
    document, of the parameter's document word.
    """

    links: sparse.csr_array
    counts: Array  # [events]: the title word's count in its title
    title_words: Array  # [parameters]
    document_words: Array  # [parameters]
    probabilities: Array  # [parameters]

    def expected_counts(self) -> Array:
        """The E step: each event is shared among its document's words, by P(tw|dw) · tf(dw)."""
        totals = np.maximum(self.links @ self.probabilities, np.finfo(np.float32).tiny)
        expected: Array = self.probabilities * (self.links.T @ (self.counts / totals))
        return expected


def fit_translation(
    titles: sparse.csr_array, documents: sparse.csr_array, *, rounds: int, entries: int
) -> sparse.csr_array:
    """P(tw|dw) as [document words, title words], from word counts as [pairs, words].

    The start is uniform. Every document has a null word, which is left out of the result. Only
    the `entries` with the greatest expected counts are kept.
    """
    null = sparse.csr_array(np.ones((documents.shape[0], 1), np.float32))
    sources = sparse.csr_array(sparse.hstack([documents, null], format="csr", dtype=np.float32))
    blocks = _blocks(sparse.csc_array(titles), sources)
    expected: list[Array] = []
    for _ in range(rounds):
        expected = [block.expected_counts() for block in blocks]
        totals = np.zeros(sources.shape[1])
        for block, counts in zip(blocks, expected, strict=True):
            totals += np.bincount(block.document_words, counts, len(totals))
        for block, counts in zip(blocks, expected, strict=True):  # the M step
            block.probabilities = (counts / totals[block.document_words]).astype(np.float32)

    shape = documents.shape[1], titles.shape[1]
    for block, counts in zip(blocks, expected, strict=True):
        del block.links  # The links take most of the memory, and are no longer needed.
        counts[block.document_words == shape[0]] = 0
    floor = _least_of_best(np.concatenate(expected), entries)
    kept = (
        (block.probabilities[rows], block.document_words[rows], block.title_words[rows])
        for block, rows in zip(blocks, (counts > floor for counts in expected), strict=True)
    )
    probabilities, document_words, title_words = map(np.concatenate, zip(*kept, strict=True))
    return sparse.csr_array((probabilities, (document_words, title_words)), shape=shape)


def _least_of_best(values: Array, count: int) -> float:
    """The value that only the `count` greatest exceed. Reorders `values`."""
    if len(values) <= count:
        return 0
    values.partition(-count - 1)
    return float(values[-count - 1])


def _blocks(titles: sparse.csc_array, sources: sparse.csr_array) -> list[_Block]:
    """Title words in runs of about equal work, so that sorting stays small and linear."""
    cells = np.concatenate([[0], np.cumsum(np.diff(sources.indptr)[titles.indices])])[titles.indptr]
    cuts = np.searchsorted(cells, np.arange(0, cells[-1], _BLOCK_CELLS))
    edges = np.unique([*cuts, titles.shape[1]])
    return [_block(titles, sources, int(first), int(last)) for first, last in pairwise(edges)]


def _block(titles: sparse.csc_array, sources: sparse.csr_array, first: int, last: int) -> _Block:
    events = slice(titles.indptr[first], titles.indptr[last])
    title_words = np.repeat(np.arange(first, last), np.diff(titles.indptr[first : last + 1]))
    rows, width = sources[titles.indices[events]], sources.shape[1]
    keys = np.repeat(title_words, np.diff(rows.indptr)).astype(np.int64) * width + rows.indices
    parameters, columns = np.unique(keys, return_inverse=True)
    links = sparse.csr_array(
        (rows.data, columns.astype(np.int32), rows.indptr.astype(np.int32)),
        shape=(rows.shape[0], len(parameters)),
    )
    return _Block(
        links,
        titles.data[events].astype(np.float32),
        (parameters // width).astype(np.int32),
        (parameters % width).astype(np.int32),
        np.ones(len(parameters), np.float32),
    )
