"""A text and all that the stages want to know of it, each thing worked out once and on demand."""

from dataclasses import dataclass, field
from functools import cached_property

from titlewright.text.lang.detection import other_language
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.english.words import STOP_WORDS, singular
from titlewright.text.lang.rules import ANY_LANGUAGE, Contradiction, Language
from titlewright.text.sentences import split_sentences
from titlewright.text.spellings import Spellings
from titlewright.text.vocabulary import Vocabulary
from titlewright.text.words import MATHS, words


@dataclass(frozen=True, eq=False)
class Source:
    #: The whole text, cleaned.
    text: str
    #: "en" if the model knows only English, and so is given no other text.
    model_language: str = ""
    #: The caller's own terms. A title may hold them though the text doesn't.
    asked: tuple[str, ...] = ()
    #: The start of a text that is too long for the generator.
    read: str | None = None
    _parts: dict[str, "Source"] = field(default_factory=dict, init=False, repr=False)

    @property
    def head(self) -> "Source":
        """What the generator read. Titles are ranked by this, and checked against the whole."""
        return self if self.read is None else self.part(self.read)

    def part(self, text: str) -> "Source":
        """A part of the text as a source. For most abstracts, any part is the whole."""
        if text == self.text:
            return self
        return self._parts.setdefault(text, Source(text, self.model_language))

    @cached_property
    def language(self) -> Language:
        """A model for any language, such as a chat model, follows the text's."""
        is_english = self.model_language == "en" or not other_language(self.text)
        return ENGLISH if is_english else ANY_LANGUAGE

    @cached_property
    def sentences(self) -> list[str]:
        return split_sentences(self.text)

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.text, self.sentences)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(" ".join([self.text, *self.asked]), self.language)

    def new_words(self, title: str) -> list[str]:
        """The content words of `title` of which the text has no form."""
        found = (w for w in words(MATHS.sub(" ", title)) if len(w) > 2 and w not in STOP_WORDS)
        telling = (w for w in dict.fromkeys(found) if singular(w) not in self.language.framing)
        return [word for word in telling if word not in self.vocabulary.forms]

    @cached_property
    def name(self) -> str | None:
        """The name that the text gives its own method, tool or data set."""
        return self.language.own_name(self.text)

    @cached_property
    def contradiction(self) -> Contradiction:
        return self.language.contradiction(self.sentences)
