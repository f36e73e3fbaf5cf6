"""Each kind of model folder, and how to load it. A kind's libraries are imported on use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from titlewright.checks.checker import Checker
from titlewright.checks.fields import FIELDS, Fields
from titlewright.checks.fit import FIT, FIT_SIGNALS
from titlewright.errors import ModelError, needing
from titlewright.generators.base import Generator
from titlewright.generators.baselines import BaselineSettings, Keywords, Lead
from titlewright.loading.folders import DEFAULT_MODEL, ModelFolder, open_model
from titlewright.pipeline.review import Knowledge
from titlewright.reranking.linear import Linear
from titlewright.reranking.signals import RANKER, SIGNALS
from titlewright.reranking.word_model import WORD_MODEL, WordModel
from titlewright.runtime.cores import Hardware
from titlewright.text.lexicon import LEXICON, Lexicon

if TYPE_CHECKING:
    from titlewright.selection.arranger import Arranger


def load_model(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    if folder.manifest.kind not in _KINDS:
        raise ModelError(
            f"The model in {folder.path} is of the kind '{folder.manifest.kind}', which this "
            "release doesn't know: upgrade Titlewright."
        )
    return _KINDS[folder.manifest.kind](folder, hardware)


def load_arranger(
    folder: ModelFolder, selector: ModelFolder | None, hardware: Hardware
) -> "Arranger | None":
    """Another model borrows only the selection: it learnt on sentences in their own order."""
    if not selector and folder.manifest.kind != "ordered":
        return None
    from titlewright.selection.arranger import Arranger

    return Arranger(selector or folder, hardware, reorder=not selector)


def load_checker(
    folder: ModelFolder, lexicon: Lexicon | None = None, word_model: WordModel | None = None
) -> Checker:
    """The model's own knowledge of words. The default model's stands in for what it lacks."""

    def holding(file: str) -> ModelFolder:
        return folder if (folder.files / file).exists() else open_model(DEFAULT_MODEL)

    lexicon = lexicon or _lexicon(holding(LEXICON))
    with holding(FIT).reading(FIT):
        relevance = Linear.load(holding(FIT).files / FIT, FIT_SIGNALS)
    word_model = word_model or _word_model(holding(WORD_MODEL), lexicon)
    language = holding(LEXICON).manifest.language
    return Checker(lexicon, word_model, relevance, _fields(folder, lexicon), language)


def summary(folder: ModelFolder) -> dict[str, Any]:
    """What `models` lists."""
    manifest = folder.manifest
    return {
        "name": folder.name,
        "kind": manifest.kind,
        "revision": folder.revision,
        "ready": _is_ready(folder),
        "description": manifest.description,
        "credits": manifest.credits,
    }


def _is_ready(folder: ModelFolder) -> bool:
    """Whether the model runs with no download or conversion."""
    from titlewright.loading.conversion import is_ready

    if _KINDS.get(folder.manifest.kind) is not _generator:
        return True
    if folder.manifest.kind == "ordered":
        from titlewright.selection.arranger import has_encoders

        return is_ready(folder) and has_encoders(folder)
    return is_ready(folder)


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


def _generator(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    from titlewright.generators.neural.generator import NeuralGenerator

    lexicon = _lexicon(folder)
    word_model, ranker = _word_model(folder, lexicon), None
    generator = NeuralGenerator(folder, hardware)
    if generator.settings.ranker:
        with folder.reading(RANKER):
            ranker = Linear.load(folder.files / RANKER, SIGNALS)
    settings = generator.settings
    return generator, Knowledge(
        lexicon,
        word_model,
        settings.fluency,
        ranker,
        names=settings.names,
        borrowed=bool(folder.manifest.shares),
    )


def _prompted(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    with needing("prompted"):
        from titlewright.generators.prompted.generator import Prompted

    return Prompted(folder), Knowledge(_lexicon(open_model(DEFAULT_MODEL)))


def _channel(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    from titlewright.generators.channel.generator import Channel
    from titlewright.generators.channel.model import CHANNEL, ChannelModel
    from titlewright.generators.channel.settings import ChannelSettings

    settings, lexicon = folder.settings(ChannelSettings), _lexicon(folder)
    with folder.reading(CHANNEL):
        return Channel(ChannelModel.load(folder.files, lexicon), settings), Knowledge(lexicon)


def _lead(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    return Lead(folder.settings(BaselineSettings)), Knowledge()


def _keywords(folder: ModelFolder, hardware: Hardware) -> tuple[Generator, Knowledge]:
    return Keywords(folder.settings(BaselineSettings), _lexicon(folder)), Knowledge()


_KINDS: dict[str, Callable[[ModelFolder, Hardware], tuple[Generator, Knowledge]]] = {
    "generator": _generator,
    "pretrained": _generator,
    "ordered": _generator,
    "prompted": _prompted,
    "channel": _channel,
    "lead": _lead,
    "keywords": _keywords,
}
