"""Whether a title that a brief or a cut led to is worth offering.

A plain search gives the titles that the text suggests. A view, a kind or a limit can push a
generator off the subject, or into a claim that it made up. None of this is a fault in an author's
own title, which may word a finding freely, so these are no checks.
"""

from collections.abc import Iterable, Mapping, Sequence

from titlewright.options import Options
from titlewright.pipeline.checking import Refusals
from titlewright.records import Candidate
from titlewright.text.acronyms import spelt_out
from titlewright.text.kinds import kind_of
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lang.rules import Language
from titlewright.text.source import Source
from titlewright.text.stems import WordForms
from titlewright.text.words import content_words, words

# The origins of the titles that nothing steered.
_PLAIN = ("", "beam", "named")
# A title names the subject if it has one of this many likeliest words. One that is to stand beside
# the first must also have this share of all the words' weight, a word's being its probability².
_KEY_WORDS, _SHARE = 3, 0.35
# A model that is free to write more writes a bare name, not a title, in fewer words than this.
_LEAST_WORDS = 3


def suitable(
    source: Source,
    candidates: Iterable[Candidate],
    probabilities: Mapping[str, float],
    options: Options,
    refusals: Refusals,
) -> list[Candidate]:
    """`probabilities` are the word model's, for the text's content words."""
    banned = set(content_words(" ".join(options.avoid)))
    probabilities = {word: p for word, p in probabilities.items() if word not in banned}
    key = sorted(probabilities, key=lambda word: -probabilities[word])[:_KEY_WORDS]
    weights = {word: probability**2 for word, probability in probabilities.items()}
    # A title that is held to a limit, a style or other words has less room for the subject.
    is_held = options.limits or options.style or options.avoid
    needed = _SHARE * sum(weights.values()) * (0.5 if is_held else 1)
    # A first sentence is background, unless no later one marks a result, as in a news story.
    sentences = source.head.sentences
    opens_with_result = options.style and not any(map(source.language.tells_result, sentences[1:]))
    reporting = sentences if opens_with_result else sentences[1:]
    least = min(2, options.max_words or 2) if options.limits else _LEAST_WORDS

    def flaw(candidate: Candidate) -> str | None:
        title = candidate.title
        if candidate.origin and len(words(title)) < least:
            return "was too short"
        if candidate.origin in _PLAIN and options.style != "finding":
            return None
        held = set(content_words(spelt_out(title, source.head.text)))
        has_key = any(map(WordForms(held).__contains__, key)) or not key
        if not has_key or sum(weights.get(word, 0) for word in held) < needed:
            return "didn't name the subject"
        is_pushed = candidate.origin == "view" or options.style == "finding"
        unreported = _unreported(source, title, reporting) if is_pushed else None
        return _flaw_of_form(source, title) or unreported

    kept = []
    for candidate in candidates:
        if refusal := flaw(candidate):
            refusals[refusal] += 1
        else:
            kept.append(candidate)
    return kept


def _flaw_of_form(source: Source, title: str) -> str | None:
    language = source.language
    if kind_of(title, language) == "question":
        pointers = language.pointers.intersection(words(title)) - {"we"}  # "Can we…?" stands alone.
        is_sound = not (pointers or language.lacks_verb(title))
        return None if is_sound else "was no sound question"
    if title.endswith("?") or not language.pointers.isdisjoint(words(title)):
        return "couldn't stand alone"
    return None


def _unreported(source: Source, title: str, sentences: Sequence[str]) -> str | None:
    language = source.language
    claims = (half for half in title.split(": ") if kind_of(half, language) == "finding")
    if all("," not in c and any(_reports(language, each, c) for each in sentences) for c in claims):
        return None
    return "stated something that no sentence of the text reports"


def _reports(language: Language, sentence: str, claim: str) -> bool:
    """Whether a sentence has the claim's words in their order, and no denial or doubt besides."""
    said = [word for word in words(claim) if word not in STOP_WORDS or word in language.qualifiers]
    span = [] if language.is_aim(sentence) else _span(said, words(sentence))
    return bool(span) and language.qualifiers.intersection(span) <= set(said)


def _span(wanted: list[str], sentence: list[str]) -> list[str]:
    """The sentence up to the last of `wanted`, if it has a form of each of them in that order."""
    left = iter(enumerate(sentence, start=1))
    end = 0
    for word in wanted:
        if not (end := next((i for i, found in left if word in WordForms([found])), 0)):
            return []
    return sentence[:end]
