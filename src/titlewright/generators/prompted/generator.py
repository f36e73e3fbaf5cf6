"""Titles from a chat model at an OpenAI-compatible endpoint. The text is sent there."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai

from titlewright.errors import InputError, ModelError
from titlewright.generators.base import Brief, Generator, Passage, Pool, first_characters
from titlewright.generators.prompted.replies import title_in
from titlewright.loading.folders import ModelFolder
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.cleaning import one_line
from titlewright.text.source import Source

KEY = "TITLEWRIGHT_API_KEY"
_REQUEST = "Write a short, formal, clear title for this research. Reply with the title alone."
_STYLES = {
    "plain": "Use no colon and no question.",
    "colon": "Give it a subtitle after a colon.",
    "question": "Make it a question.",
    "finding": "Make it a sentence that states the main result.",
    "short": "Make it a running title that names the subject.",
}
_TRIES_A_TITLE = 2


@dataclass(frozen=True, kw_only=True)
class PromptedSettings:
    #: The budget for a reply, reasoning included.
    title_tokens: int = 64
    #: The most characters of a text that are sent.
    characters: int = 6000
    #: Below 0, none is sent: reasoning models refuse any.
    temperature: float = 0.0
    timeout: float = 60.0
    retries: int = 4

    def __post_init__(self) -> None:
        if min(self.title_tokens, self.characters, self.timeout) <= 0 or self.retries < 0:
            raise ValueError("its budgets and time-out are above 0, and retries at least 0")


@dataclass(frozen=True)
class Turn(Brief):
    #: The model's earlier titles in this conversation, from which the next is to differ.
    earlier: tuple[str, ...]


class Prompted(Generator[Turn]):
    """The client retries time-outs, 429 and 5xx with back-off, and obeys Retry-After."""

    parallel = True

    def __init__(self, folder: ModelFolder) -> None:
        self.settings = folder.settings(PromptedSettings)
        self._name, self._endpoint = (folder.manifest.base[key] for key in ("name", "endpoint"))
        self._key = os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"{KEY} holds characters that no key has.")
        self._client = openai.OpenAI(
            base_url=self._endpoint,
            api_key=self._key or "none",  # Without one, the client would send OPENAI_API_KEY.
            timeout=self.settings.timeout,
            max_retries=self.settings.retries,
        )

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
        choice = self._ask(messages)
        cut = choice.finish_reason == "length"
        if title := title_in(choice.message.content or "", cut=cut):
            return title
        if cut:
            raise InputError(
                f"The model used up its budget of {self.settings.title_tokens} tokens without "
                "finishing a title. Raise it, as in MODEL@URL:title_tokens=2000."
            )
        raise InputError("The model replied with something other than a title.")

    def _ask(self, messages: list[dict[str, str]]) -> Any:
        """An error that every text would meet is a `ModelError`, which stops a batch."""
        is_openai = urlsplit(self._endpoint).hostname == "api.openai.com"
        budget = "max_completion_tokens" if is_openai else "max_tokens"
        request: dict[str, Any] = {"messages": messages, budget: self.settings.title_tokens}
        if self.settings.temperature >= 0:
            request["temperature"] = self.settings.temperature
        where = f"The endpoint {self._endpoint}"
        try:
            reply = self._client.chat.completions.create(model=self._name, **request)
        except openai.APITimeoutError:
            raise ModelError(f"{where} gave no answer in {self.settings.timeout:g} s.") from None
        except openai.APIConnectionError:
            raise ModelError(f"{where} can't be reached.") from None
        except openai.AuthenticationError:  # Its message may quote the key, so it is dropped.
            raise ModelError(f"{where} refused the key: set it in {KEY}.") from None
        except openai.APIStatusError as error:
            kind = InputError if error.status_code in (400, 413, 422) else ModelError
            raise kind(f"{where} answered {error.status_code}: {self._cause(error)}") from None
        if not getattr(reply, "choices", None):
            raise ModelError(f"{where} didn't answer as a chat API does. Does it end in /v1?")
        return reply.choices[0]

    def _cause(self, error: openai.APIStatusError) -> str:
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        return one_line(str(body).replace(self._key or "\0", "[key]"))[:200]


def _request(options: Options) -> str:
    constraints = [
        options.limits and f"Use at most {options.limits}.",
        options.include and f"Include: {'; '.join(options.include)}.",
        options.avoid and f"Avoid: {'; '.join(options.avoid)}.",
        options.start_with and f"Start with: {options.start_with}",
        options.style and _STYLES[options.style],
    ]
    return " ".join([_REQUEST, *(str(constraint) for constraint in constraints if constraint)])
