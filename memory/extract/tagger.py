"""The reader's names alone, for a query or as a spaCy component."""

from collections.abc import Sequence
from datetime import datetime

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from memory.extract.model.reader import read, reader_version
from memory.models.parallel import spread
from memory.schema.extractor import Name
from memory.schema.log import MESSAGE, Entry


def _names(text: str) -> list[Name]:
    return list(read(Entry(0, "", MESSAGE, text, datetime.min)).names)


class Tagger:
    """Finds people, pets, places and organizations, as an `Extractor` or a spaCy component."""

    @property
    def version(self) -> str:
        return reader_version()

    def extract(self, docs: Sequence[Doc]) -> list[list[Name]]:
        return spread(_names, [doc.text for doc in docs])

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.ents`. A name that is only part of a spaCy token takes the whole token."""
        spans = (
            doc.char_span(name.start, name.end, name.type, alignment_mode="expand")
            for name in self.extract([doc])[0]
        )
        doc.set_ents(filter_spans(span for span in spans if span is not None))
        return doc


@Language.factory("entity_memory_tagger", assigns=["doc.ents"])
def make_tagger(nlp: Language, name: str) -> Tagger:
    return Tagger()
