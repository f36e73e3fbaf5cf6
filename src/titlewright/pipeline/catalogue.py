"""Each kind of model folder, and how to load it. A kind's libraries are imported on use."""

from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from titlewright.checks.base import Criteria
from titlewright.checks.checker import Checker
from titlewright.checks.fields import FIELDS, Fields
from titlewright.checks.fit import FIT, FIT_SIGNALS
from titlewright.errors import ModelError, needing
from titlewright.generators.base import Generator
from titlewright.generators.baselines import BaselineSettings, Keywords, Lead
from titlewright.loading.folders import DEFAULT_MODEL, SELECTOR_MODEL, ModelFolder, open_model
from titlewright.options import Options
from titlewright.reranking.linear import Linear
from titlewright.reranking.scorers import ExpectedOverlap, Ranker, Scorer, own_scores
from titlewright.reranking.signals import RANKER, SIGNALS
from titlewright.reranking.word_model import WORD_MODEL, WordModel
from titlewright.runtime.cores import Hardware
from titlewright.runtime.digests import digest
from titlewright.text.lexicon import LEXICON, Lexicon

if TYPE_CHECKING:
    from titlewright.selection.arranger import Arranger


NEURAL_KINDS = ("generator", "pretrained", "ordered")


class Parts(NamedTuple):
    """A kind's generator, and what chooses among its titles."""

    generator: Generator[Any]
    scorer: Scorer = own_scores
    lexicon: Lexicon | None = None
    word_model: WordModel | None = None
    #: Whether to offer titles that lead with the name of the text's own method.
    offers_names: bool = False


class Model:
    """A model folder's parts, loaded. A `selector` chooses the sentences that it reads."""

    def __init__(
        self, folder: ModelFolder, hardware: Hardware, selector: ModelFolder | None = None
    ) -> None:
        if folder.manifest.kind not in _KINDS:
            raise ModelError(
                f"The model in {folder.path} is of the kind '{folder.manifest.kind}', which this "
                "release doesn't know: upgrade Titlewright."
            )
        self.folder, self.hardware, self.selector = folder, hardware, selector
        self.name, self.language = folder.name, folder.manifest.language
        parts = _KINDS[folder.manifest.kind](folder, hardware)
        self.generator, self.scorer, self._lexicon, self.word_model, self.offers_names = parts
        self.selects = bool(selector) or folder.manifest.kind == "ordered"
        self._own_arranger = _arranger(selector, folder, hardware) if self.selects else None

    @cached_property
    def checker(self) -> Checker:
        return load_checker(self.folder, self._lexicon, self.word_model)

    def arranger(self, options: Options) -> "Arranger | None":
        return self._own_arranger or (self._built_in_arranger if options.sentences else None)

    @cached_property
    def _built_in_arranger(self) -> "Arranger":
        return _arranger(open_model(SELECTOR_MODEL), self.folder, self.hardware)

    @property
    def revision(self) -> str:
        return self.revisions[0]

    @property
    def revisions(self) -> list[str]:
        """The present one, and then those that the same built-in models had in earlier releases."""
        if not self.selector:
            return self.folder.revisions
        both = product(self.folder.revisions, self.selector.revisions)
        return [digest(*each)[:6] for each in both]

    def borrowed(self, options: Options) -> list[ModelFolder]:
        """The built-in models that stand in for what this one's folder lacks."""
        is_checked = not (options.raw or self.generator.baseline)
        names = [DEFAULT_MODEL] if is_checked and not (self.folder.files / FIT).exists() else []
        names += [SELECTOR_MODEL] if options.sentences and not self.selects else []
        return list(map(open_model, names))


def load_checker(
    folder: ModelFolder, lexicon: Lexicon | None = None, word_model: WordModel | None = None
) -> Checker:
    """The model's own knowledge of words. The default model's stands in for what it lacks."""

    def holding(file: str) -> ModelFolder:
        return folder if (folder.files / file).exists() else open_model(DEFAULT_MODEL)

    lexicon = lexicon or _lexicon(holding(LEXICON))
    with holding(FIT).reading(FIT):
        relevance = Linear.load(holding(FIT).files / FIT, FIT_SIGNALS)
    criteria = Criteria(
        lexicon,
        word_model or _word_model(holding(WORD_MODEL), lexicon),
        _fields(folder, lexicon),
        borrowed=bool(folder.manifest.shares) and folder.manifest.kind in NEURAL_KINDS,
    )
    return Checker(criteria, relevance, holding(LEXICON).manifest.language)


def _arranger(selector: ModelFolder | None, folder: ModelFolder, hardware: Hardware) -> "Arranger":
    """A borrowed selector doesn't reorder: the generator learnt on sentences in their own order."""
    from titlewright.selection.arranger import Arranger

    return Arranger(selector or folder, hardware, reorder=not selector)


def _fields(folder: ModelFolder, lexicon: Lexicon) -> Fields | None:
    """A model that borrows another's words doesn't borrow its fields."""
    if not (folder.path / FIELDS).exists():
        return None
    with folder.reading(FIELDS):
        return Fields.load(folder.path, lexicon)


def _lexicon(folder: ModelFolder) -> Lexicon:
    with folder.reading(LEXICON):
        return Lexicon.load(folder.files)


def _word_model(folder: ModelFolder, lexicon: Lexicon) -> WordModel:
    with folder.reading(WORD_MODEL):
        return WordModel.load(folder.files, lexicon)


def _neural(folder: ModelFolder, hardware: Hardware) -> Parts:
    from titlewright.generators.neural.generator import NeuralGenerator

    lexicon = _lexicon(folder)
    word_model = _word_model(folder, lexicon)
    generator = NeuralGenerator(folder, hardware, word_model)
    scorer: Scorer = ExpectedOverlap(word_model, generator.settings.fluency)
    if generator.settings.ranker:
        with folder.reading(RANKER):
            scorer = Ranker(word_model, Linear.load(folder.files / RANKER, SIGNALS))
    return Parts(generator, scorer, lexicon, word_model, generator.settings.names)


def _prompted(folder: ModelFolder, hardware: Hardware) -> Parts:
    with needing("prompted"):
        from titlewright.generators.prompted.generator import Prompted

    return Parts(Prompted(folder))


def _channel(folder: ModelFolder, hardware: Hardware) -> Parts:
    from titlewright.generators.channel.generator import Channel
    from titlewright.generators.channel.model import CHANNEL, ChannelModel
    from titlewright.generators.channel.settings import ChannelSettings

    settings, lexicon = folder.settings(ChannelSettings), _lexicon(folder)
    with folder.reading(CHANNEL):
        return Parts(Channel(ChannelModel.load(folder.files, lexicon), settings), lexicon=lexicon)


def _lead(folder: ModelFolder, hardware: Hardware) -> Parts:
    return Parts(Lead(folder.settings(BaselineSettings)))


def _keywords(folder: ModelFolder, hardware: Hardware) -> Parts:
    return Parts(Keywords(folder.settings(BaselineSettings), _lexicon(folder)))


#: How to load each `kind` of manifest.
_KINDS: dict[str, Callable[[ModelFolder, Hardware], Parts]] = {
    **dict.fromkeys(NEURAL_KINDS, _neural),
    "prompted": _prompted,
    "channel": _channel,
    "lead": _lead,
    "keywords": _keywords,
}
