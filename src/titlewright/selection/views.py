"""Parts of a text that lead a generator to different titles: its problem, method and result."""

from collections.abc import Mapping, Sequence
from typing import Literal

from titlewright.text.source import Source
from titlewright.text.words import content_words, count_words, join_words

View = Literal["problem", "method", "result"]

# A view grows by whole sentences while it has fewer words than this.
_WORDS = 35


def views_of(source: Source, probabilities: Mapping[str, float]) -> dict[View, str]:
    """`probabilities` are the word model's. Of several sentences that report a result, the one
    that says most of the subject is taken. Where none is marked as one, its place decides.
    """
    sentences, language = source.sentences, source.language
    places = range(len(sentences))
    method = next((i for i in places if language.tells_method(sentences[i])), len(places) // 3)
    later = places[len(places) // 2 :]
    results = [i for i in later if language.tells_result(sentences[i])] or later

    def subject_in(place: int) -> float:
        held = set(content_words(sentences[place]))
        return sum(probabilities.get(word, 0) ** 2 for word in held) * (1 + place / len(places))

    return {
        "problem": _from(sentences, 0),
        "method": _from(sentences, method or min(1, len(places) - 1)),
        "result": sentences[max(results, key=subject_in)],
    }


def _from(sentences: Sequence[str], start: int) -> str:
    taken: list[str] = []
    for sentence in sentences[start:]:
        if sum(map(count_words, taken)) >= _WORDS:
            break
        taken.append(sentence)
    return join_words(taken)
