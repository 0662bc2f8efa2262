"""The extractors that settings can name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.extract.parsing import pieces_of
from memory.models import pretrained
from memory.schema.extractor import Extractor, Name
from memory.schema.spans import ORGANIZATION, PERSON, PLACE
from memory.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc

LABELS = {
    **dict.fromkeys(("person", "per"), PERSON),
    **dict.fromkeys(("place", "gpe", "loc", "fac"), PLACE),
    **dict.fromkeys(("organization", "org"), ORGANIZATION),
}
# The model-based extractor needs a chat model, which only the agent has.
READERS_OWN = ("tagger", "llm")


class SpacyExtractor:
    """Any spaCy pipeline's entities. A label that names a custom type is kept as that type."""

    def __init__(self, pipeline: str, custom_types: Sequence[str] = ()) -> None:
        self._pipeline = pipeline
        self._types = {**{type: type for type in custom_types}, **LABELS}

    @property
    def version(self) -> str:
        release = pretrained.load_pipeline(self._pipeline).meta["version"]
        return " ".join([self._pipeline, release, *sorted(self._types.keys() - LABELS)])

    def extract(self, docs: Sequence["Doc"]) -> list[list[Name]]:
        return [self._names(doc.text) for doc in docs]

    def _names(self, text: str) -> list[Name]:
        names, offset = [], 0
        for piece in pretrained.load_pipeline(self._pipeline).pipe(pieces_of(text), batch_size=1):
            names += [
                Name(offset + entity.start_char, offset + entity.end_char, type)
                for entity in piece.ents
                if (type := self._types.get(entity.label_.lower()))
            ]
            offset += len(piece.text)
        return names


def default_extractor(settings: Settings) -> Extractor:
    if settings.extractor in READERS_OWN:
        from memory.extract.tagger import Tagger

        return Tagger()
    return SpacyExtractor(settings.extractor, list(settings.types))
