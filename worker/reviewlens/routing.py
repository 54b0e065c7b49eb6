"""Which model serves which language. A default model is loaded only when it is first needed."""

import logging
import re
from collections.abc import Iterator, Mapping
from functools import cache, partial

from reviewlens.errors import SettingsError
from reviewlens.highlight.word_lists import read_word_lists
from reviewlens.models.load import TAGGERS, load_model
from reviewlens.models.model import Model, Tagger
from reviewlens.models.runtime import choose_runtime
from reviewlens.pipeline import Pipeline
from reviewlens.settings import ExplainSettings

log = logging.getLogger(__name__)

ROUTE = re.compile(r"([a-z]{2,3})=(.+)")


class Pipelines(Mapping[str, Pipeline]):
    """By language. A bare model name replaces both defaults, and LANGUAGE=MODEL changes one language."""

    def __init__(self, settings: ExplainSettings) -> None:
        self._settings = settings
        read_word_lists(settings.block_list, settings.synonyms)  # A fault in them shows at once.
        self._load = cache(partial(load_model, runtime=choose_runtime(settings)))
        self.loaded: dict[str, Pipeline] = {}
        bare = [name for name in settings.model if not ROUTE.fullmatch(name)]
        routes = [(match[1], match[2]) for match in map(ROUTE.fullmatch, settings.model) if match]
        if len(dict(routes)) < len(routes):
            raise SettingsError("--model names two models for one language.")
        offered = [(tag, name) for name in bare for tag in self._load(name).bundle.manifest.languages]
        offered = [(language, name) for language, name in offered if language not in dict(routes)]
        if len(dict(offered)) < len(offered):
            raise SettingsError(f"{' and '.join(bare)} share a language. Choose with --model LANGUAGE=MODEL.")
        self._names = ({} if bare else TAGGERS) | dict(offered + routes)
        self.loaded = {language: self[language] for language, _ in offered + routes}  # Faults show at once.

    def __getitem__(self, language: str) -> Pipeline:
        if language not in self.loaded:
            model = self._load(self._names[language])
            self.loaded[language] = pipeline = Pipeline(
                model, language, self._settings, self._lent(model, language)
            )
            facts = model.bundle.manifest.name, model.provider, model.precision, pipeline.method
            log.info("%s: %s on %s in %s, by %s", language, *facts)
        return self.loaded[language]

    def casual(self, language: str) -> bool:
        """How the language's texts are to be segmented. It loads no model, and the defaults are taggers."""
        return self.loaded[language].casual if language in self.loaded else True

    def _lent(self, model: Model, language: str) -> Model | None:
        """The language's built-in tagger, for another model of sentiment."""
        wanted = self._settings.phrases == "tagger" and model.bundle.manifest.task == "sentiment"
        if wanted and language in TAGGERS and not isinstance(model, Tagger):
            return self._load(TAGGERS[language])
        return None

    def __contains__(self, language: object) -> bool:
        return language in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
