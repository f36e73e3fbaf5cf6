"""Each kind of model folder, and how to load it. A kind's libraries are imported on use."""

from collections.abc import Callable

from titlewright.errors import ModelError
from titlewright.method import Method
from titlewright.ranking.review import Knowledge
from titlewright.ranking.word_model import WORD_MODEL, WordModel
from titlewright.statistical.baselines import BaselineSettings, Keywords, Lead
from titlewright.statistical.lexicon import LEXICON, Lexicon
from titlewright.store import ModelFolder


def load_model(folder: ModelFolder, workers: int) -> tuple[Method, Knowledge]:
    if folder.manifest.kind not in _KINDS:
        raise ModelError(
            f"The model in {folder.path} is of the kind '{folder.manifest.kind}', which this "
            "release doesn't know: upgrade Titlewright."
        )
    return _KINDS[folder.manifest.kind](folder, workers)


def _lexicon(folder: ModelFolder) -> Lexicon:
    with folder.reading(LEXICON):
        return Lexicon.load(folder.files)


def _generator(folder: ModelFolder, workers: int) -> tuple[Method, Knowledge]:
    from titlewright.neural.generator import Generator

    lexicon = _lexicon(folder)
    with folder.reading(WORD_MODEL):
        word_model = WordModel.load(folder.files, lexicon)
    generator = Generator(folder, workers)
    return generator, Knowledge(lexicon, word_model, generator.settings.fluency)


def _channel(folder: ModelFolder, workers: int) -> tuple[Method, Knowledge]:
    from titlewright.statistical.channel import Channel
    from titlewright.statistical.channel_model import CHANNEL, ChannelModel
    from titlewright.statistical.channel_settings import ChannelSettings

    settings, lexicon = folder.settings(ChannelSettings), _lexicon(folder)
    with folder.reading(CHANNEL):
        return Channel(ChannelModel.load(folder.files, lexicon), settings), Knowledge(lexicon)


def _lead(folder: ModelFolder, workers: int) -> tuple[Method, Knowledge]:
    return Lead(folder.settings(BaselineSettings)), Knowledge()


def _keywords(folder: ModelFolder, workers: int) -> tuple[Method, Knowledge]:
    return Keywords(folder.settings(BaselineSettings), _lexicon(folder)), Knowledge()


_KINDS: dict[str, Callable[[ModelFolder, int], tuple[Method, Knowledge]]] = {
    "generator": _generator,
    "channel": _channel,
    "lead": _lead,
    "keywords": _keywords,
}
