"""Requests to an OpenAI-compatible endpoint, and what its errors mean for a run."""

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai

from titlewright.errors import InputError, ModelError
from titlewright.runtime.hosts import is_loopback
from titlewright.text.cleaning import one_line

KEY = "TITLEWRIGHT_API_KEY"
_OPENAI = "api.openai.com"
_PLAIN_HEADERS = frozenset(
    "accept accept-encoding authorization connection content-length content-type host "
    "user-agent".split()
)
_TRIAL = [{"role": "user", "content": "Reply with the word OK."}]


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
class Reply:
    text: str
    #: Whether the budget ended it.
    cut: bool


class Endpoint:
    """The client retries time-outs, 429 and 5xx with back-off, and obeys Retry-After."""

    def __init__(self, name: str, url: str, settings: PromptedSettings) -> None:
        self._name, self._settings, self._where = name, settings, f"The endpoint {url}"
        self._host = urlsplit(url).hostname or ""
        self._key = os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"{KEY} holds characters that no key has.")
        key = self._key or "none"  # Without one, the client would send OPENAI_API_KEY.
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key,
            default_headers={"Authorization": f"Bearer {key}"},  # over OPENAI_CUSTOM_HEADERS
            timeout=settings.timeout,
            max_retries=settings.retries,
            http_client=openai.DefaultHttpxClient(
                mounts=_unproxied(self._host), event_hooks={"request": [_drop_openai_headers]}
            ),
        )

    def ask(self, messages: list[dict[str, str]]) -> Reply:
        """An error that every text would meet is a `ModelError`, which stops a batch."""
        try:
            return self._reply(messages)
        except InputError as refusal:
            # Some services answer a wrong key or setting as they answer a text that is too long.
            try:
                self._reply(_TRIAL)
            except InputError:
                raise ModelError(str(refusal)) from None
            raise

    def _reply(self, messages: list[dict[str, str]]) -> Reply:
        settings, where = self._settings, self._where
        renamed = self._host == _OPENAI or self._host.endswith(".azure.com")
        budget = "max_completion_tokens" if renamed else "max_tokens"
        request: dict[str, Any] = {"messages": messages, budget: settings.title_tokens}
        if settings.temperature >= 0:
            request["temperature"] = settings.temperature
        try:
            reply = self._client.chat.completions.create(model=self._name, **request)
        except openai.APITimeoutError:
            raise ModelError(f"{where} gave no answer in {settings.timeout:g} s.") from None
        except openai.APIConnectionError:
            raise ModelError(f"{where} can't be reached.") from None
        except openai.AuthenticationError:  # Its message may quote the key, so it is dropped.
            raise ModelError(f"{where} refused the key: set it in {KEY}.") from None
        except openai.APIStatusError as error:
            kind = InputError if error.status_code in (400, 413, 422) else ModelError
            raise kind(f"{where} answered {error.status_code}: {self._cause(error)}") from None
        if not getattr(reply, "choices", None):
            raise ModelError(f"{where} didn't answer as a chat API does. Does it end in /v1?")
        choice = reply.choices[0]
        return Reply(
            _text(getattr(choice.message, "content", "")), choice.finish_reason == "length"
        )

    def _cause(self, error: openai.APIStatusError) -> str:
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        return one_line(str(body).replace(self._key or "\0", "[key]"))[:200]


def _unproxied(host: str) -> dict[str, None]:
    """Mounts that keep requests for this machine from any proxy that the environment names."""
    is_here = is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
    return {f"all://[{host}]" if ":" in host else f"all://{host}": None} if is_here else {}


def _drop_openai_headers(request: Any) -> None:
    """The client adds an account's headers from OPENAI_… variables, whatever the endpoint."""
    if request.url.host != _OPENAI:
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]


def _text(content: object) -> str:
    """A message's content is a string, or a list of parts, of which some may be reasoning."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict) and content.get("type") == "text":
        return _text(content.get("text"))
    return content if isinstance(content, str) else ""
