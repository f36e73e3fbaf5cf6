"""Titles from a chat model at an OpenAI-compatible endpoint. The text is sent there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from titlewright.errors import InputError
from titlewright.generators.base import Brief, Generator, Passage, Pool, first_characters
from titlewright.generators.prompted.endpoint import Endpoint, PromptedSettings
from titlewright.generators.prompted.replies import title_in
from titlewright.loading.folders import ModelFolder
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.source import Source

_REQUEST = "Write a short, formal, clear title for this research. Reply with the title alone."
_STYLES = {
    "plain": "Use no colon and no question.",
    "colon": "Give it a subtitle after a colon.",
    "question": "Make it a question.",
    "finding": "Make it a sentence that states the main result.",
    "short": "Make it a running title that names the subject.",
}
_TRIES_A_TITLE = 2


@dataclass(frozen=True)
class Turn(Brief):
    #: The model's earlier titles in this conversation, from which the next is to differ.
    earlier: tuple[str, ...]


class Prompted(Generator[Turn]):
    parallel = True

    def __init__(self, folder: ModelFolder) -> None:
        self.settings = folder.settings(PromptedSettings)
        base = folder.manifest.base
        self._endpoint = Endpoint(base["name"], base["endpoint"], self.settings)

    def batch_size(self, options: Options, tokens: int) -> int:
        return 1

    def read(self, text: str) -> Passage:
        return first_characters(text, self.settings.characters)

    def plan(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[Turn]:
        """One title a request, until a reply holds none."""
        while all(pools) and len(pools) < (1 if options.raw else options.n * _TRIES_A_TITLE):
            yield Turn(passage, options, tuple(pool[0].title for pool in pools))

    def generate(self, brief: Turn) -> Pool:
        request = _request(brief.options)
        messages = [{"role": "user", "content": f"{request}\n\n{brief.passage.text}"}]
        for title in brief.earlier:
            messages += [
                {"role": "assistant", "content": title},
                {"role": "user", "content": f"Write a different one. {request}"},
            ]
        try:
            return [Candidate(self._title(messages), -len(brief.earlier) / 10)]
        except InputError:
            if brief.earlier:
                return []
            raise

    def _title(self, messages: list[dict[str, str]]) -> str:
        reply = self._endpoint.ask(messages)
        if title := title_in(reply.text, cut=reply.cut):
            return title
        if reply.cut:
            raise InputError(
                f"The model used up its budget of {self.settings.title_tokens} tokens without "
                "finishing a title. Raise it, as in MODEL@URL:title_tokens=2000."
            )
        raise InputError("The model replied with something other than a title.")


def _request(options: Options) -> str:
    constraints = [
        options.limits and f"Use at most {options.limits}.",
        options.include and f"Include: {'; '.join(options.include)}.",
        options.avoid and f"Avoid: {'; '.join(options.avoid)}.",
        options.start_with and f"Start with: {options.start_with}",
        options.style and _STYLES[options.style],
    ]
    return " ".join([_REQUEST, *(str(constraint) for constraint in constraints if constraint)])
