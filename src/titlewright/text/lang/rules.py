"""The rules that differ by language. The defaults are those that hold in any."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

#: Given a title, the sentence of a text that it contradicts, if any.
Contradiction = Callable[[str], str | None]

#: Where a phrase ends in any language.
PUNCTUATION_CUT = r"[:;?] | [-–—]+ | \("


@dataclass(frozen=True, kw_only=True)
class Language:
    #: Words that can't end a phrase.
    open_ended: frozenset[str] = frozenset()
    #: Where a title may be cut, and whether what is left of a cut within a clause is whole.
    cut: re.Pattern[str] = re.compile(PUNCTUATION_CUT)
    is_whole: Callable[[str], bool] = lambda start: True
    #: Each number word's numeral, or the word itself where texts don't write one.
    number_words: Mapping[str, str] = field(default_factory=dict)
    #: Words that frame a title and add no fact.
    framing: frozenset[str] = frozenset()
    #: Words that state a study's design, and prefixes that turn a term into its opposite.
    design_words: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    #: A title's phrases that tell a reader little.
    filler: Callable[[str], list[str]] = lambda title: []
    #: Acronyms that need no spelling out, though a corpus's titles seldom hold them.
    familiar_acronyms: frozenset[str] = frozenset()
    #: One key for a lower-case word's regional spellings.
    spelling_key: Callable[[str], str] = lambda word: word
    #: The name that a text gives its own method, tool or data set.
    own_name: Callable[[str], str | None] = lambda text: None
    #: From a text's sentences, the test of a title against its results.
    contradiction: Callable[[Sequence[str]], Contradiction] = lambda _: lambda _: None
    #: Whether a title states something; and whether one with a question mark asks something.
    is_statement: Callable[[str], bool] = lambda title: False
    is_question: Callable[[str], bool] = lambda title: True
    #: What is ungrammatical in a title of a text.
    grammar_fault: Callable[[str, str], str | None] = lambda title, text: None
    #: Whether a question seems to have no verb; and the question that a statement answers.
    lacks_verb: Callable[[str], bool] = lambda question: False
    as_question: Callable[[str], str | None] = lambda statement: None
    #: Words with which a sentence speaks of its authors, or points back into its text.
    pointers: frozenset[str] = frozenset()
    #: From a text's sentences, the results that could stand alone as titles.
    findings: Callable[[Sequence[str]], Iterable[str]] = lambda sentences: ()
    #: Whether a sentence says what the work does; and whether it reports a result.
    tells_method: Callable[[str], bool] = lambda sentence: False
    tells_result: Callable[[str], bool] = lambda sentence: False
    #: Whether a sentence gives an aim, a guess or background.
    is_aim: Callable[[str], bool] = lambda sentence: False
    #: Words by which a sentence denies or doubts what it says.
    qualifiers: frozenset[str] = frozenset()
    #: How questions begin; words that join a term to a title; and what ends a list of terms.
    question_openings: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    conjunction: str = ", "


ANY_LANGUAGE = Language()
