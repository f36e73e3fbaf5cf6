"""Select, then order: what an ordered model does to a text before its generator reads it."""

from dataclasses import dataclass

from titlewright.errors import ModelError, UsageError
from titlewright.neural.ordering import SCORER, Order, Scorer, in_order, orders, random_order
from titlewright.neural.selection import SELECTOR, Selector, best_places, open_encoder, sentences_of
from titlewright.neural.settings import OrderedSettings
from titlewright.records import Sentence
from titlewright.store import ModelFolder


@dataclass(frozen=True)
class Arrangement:
    text: str
    sentences: list[Sentence]
    notes: tuple[str, ...]


class Arranger:
    """It is given only the text, so no title can reach either stage."""

    def __init__(self, folder: ModelFolder, workers: int, *, reorder: bool = True) -> None:
        if folder.manifest.kind != "ordered":
            raise ModelError(f"'{folder.name}' has no selector: only an ordered model has one.")
        self.settings = settings = folder.settings(OrderedSettings)
        self._way = settings.order if reorder else "original"
        with folder.reading(SELECTOR):
            self._selector = Selector(folder.files / SELECTOR, settings, workers=workers)
        if self._way == "learned":
            with folder.reading(SCORER):
                self._scorer = Scorer.load(folder.files)
            if not 0 <= settings.scorer < len(self._scorer):
                raise UsageError(f"'{folder.name}' has scorers 0 to {len(self._scorer) - 1}.")
            self._encoder = open_encoder(settings, workers=workers, device="cpu")

    def arrange(self, text: str, count: int | None) -> Arrangement:
        sentences, whole = sentences_of(text)
        scores = self._selector.scores(sentences)
        places = best_places(scores, count or self.settings.sentences)
        kept = [sentences[place] for place in places]
        order = self._order(kept)
        positions = {places[i]: position for position, i in enumerate(order, start=1)}
        scored = [
            Sentence(sentence, round(float(score), 4), positions.get(place))
            for place, (sentence, score) in enumerate(zip(sentences, scores, strict=True))
        ]
        note = f"The text was shortened: only its first {len(sentences)} sentences were scored."
        return Arrangement(in_order(kept, order), scored, () if whole else (note,))

    def _order(self, kept: list[str]) -> Order:
        if self._way == "random":
            return random_order(kept)
        choices = orders(kept, self.settings.orders if self._way == "learned" else 1)
        if len(choices) == 1:
            return choices[0]
        states = self._encoder.first_states([in_order(kept, order) for order in choices])
        return choices[int(self._scorer.scores(states, self.settings.scorer).argmax())]
