"""Training examples that teach a generator to follow a brief."""

import random
from collections.abc import Sequence
from itertools import islice

from transformers import PreTrainedTokenizerBase

from titlewright.corpus.sampling import sample
from titlewright.corpus.splits import Pair
from titlewright.loading.brief_format import (
    LENGTHS,
    TOKENS,
    text_tokens,
    title_tokens,
    with_text_brief,
)
from titlewright.records import Kind
from titlewright.text.casing import sentence_case
from titlewright.text.spellings import Spellings
from titlewright.text.words import has_term
from titlewright.training.briefs.drafts import draft_of, key_phrases
from titlewright.training.briefs.titles import may_have_rare_kind, titles_by_kind
from titlewright.training.examples import Example, encode
from titlewright.training.recipe import Recipe

# The share of a run's texts that are chosen for having a finding or a question.
_RARE_SHARE = 0.3
# Those are far commoner in a run than in the corpus, so only this share of them teach a title with
# no brief. Otherwise a plain request would drift towards findings.
_PLAIN_IF_RARE = 0.15
# The shares of texts whose brief has terms, and a draft; and of titles with a length.
_TERMS, _DRAFT, _LENGTH = 0.12, 0.08, 0.35
# The rare kinds first, since a text gives at most two titles beside its own.
_PREFERRED: tuple[Kind, ...] = ("finding", "question", "short", "topic", "subtitle")


def with_rare_kinds(chosen: Sequence[Pair], pairs: Sequence[Pair], seed: int) -> list[Pair]:
    """As many pairs as were chosen. The last give way to others of `pairs` with a rare kind."""
    kept = dict.fromkeys(chosen[: round(len(chosen) * (1 - _RARE_SHARE))])
    rare = (
        pair for pair in sample(pairs, None, seed) if pair not in kept and may_have_rare_kind(pair)
    )
    kept |= dict.fromkeys(islice(rare, len(chosen) - len(kept)))
    return list(kept | dict.fromkeys(chosen))[: len(chosen)]


def briefed(
    text: str, pair: Pair, tokenizer: PreTrainedTokenizerBase, recipe: Recipe, *, vocabulary: int
) -> Example:
    """The author's title with no kind or length, and up to two other titles with theirs."""
    rng, plain = random.Random(f"{recipe.seed} {pair.text}"), encode(text, pair, tokenizer, recipe)
    own = sentence_case(pair.title.rstrip(". "), Spellings(pair.text))
    titles, terms, draft = titles_by_kind(pair), tuple[str, ...](), ""
    if (draw := rng.random()) < _TERMS:
        terms = _terms(own, rng)
    elif draw < _TERMS + _DRAFT:
        draft, titles = draft_of(own, pair.text, rng), {}

    def ids(tokens: Sequence[str]) -> list[int]:
        own_ids = {token: vocabulary + place for place, token in enumerate(TOKENS)}
        return [own_ids.get(token) or tokenizer.convert_tokens_to_ids(token) for token in tokens]

    def target(kind: Kind) -> list[int]:
        title = titles[kind]
        encoded = tokenizer(text_target=title, truncation=True, max_length=recipe.title_tokens)
        start, *rest = encoded["input_ids"]
        return [start, *ids(_brief_for(title, kind, rng)), *rest]

    suited = [k for k in _PREFERRED if k in titles and all(has_term(titles[k], t) for t in terms)]
    is_own_alone = list(titles) in (["topic"], ["subtitle"])
    kinds = [] if is_own_alone and rng.random() < 0.5 else _at_most_two(suited, rng)
    targets = [plain.target, *map(target, kinds)]
    if kinds and may_have_rare_kind(pair) and rng.random() > _PLAIN_IF_RARE:
        others = [kind for kind in suited if kind not in kinds]
        targets[:1] = map(target, rng.sample(others, min(1, len(others))))
    brief = ids(text_tokens(terms, draft, tokenizer.tokenize))
    source = with_text_brief(plain.source, brief, recipe.input_tokens)
    return Example(source, targets[0], others=tuple(targets[1:]))


def _brief_for(title: str, kind: Kind, rng: random.Random) -> list[str]:
    """Its kind, its length, or both. A length alone never stands for a question."""
    length = next((n for n in LENGTHS if len(title) <= n), None)
    if rng.random() >= _LENGTH or not length:
        return title_tokens(kind, None)
    return title_tokens(None if kind != "question" and rng.random() < 0.5 else kind, length)


def _at_most_two(kinds: list[Kind], rng: random.Random) -> list[Kind]:
    if len(kinds) <= 2:
        return kinds
    rare = [kind for kind in kinds if kind in ("finding", "question")]
    return [*rare, *rng.sample(kinds[len(rare) :], 2 - len(rare))]


def _terms(title: str, rng: random.Random) -> tuple[str, ...]:
    """One or two runs of at most three words, from the title's key phrases."""
    phrases = key_phrases(title)
    terms = []
    for phrase in rng.sample(phrases, min(len(phrases), rng.choice([1, 1, 2]))):
        parts = phrase.split()
        start = rng.randrange(len(parts))
        terms.append(" ".join(parts[start : start + rng.randint(1, 3)]))
    return tuple(
        term.lower() if term.istitle() and title.startswith(term) else term for term in terms
    )
