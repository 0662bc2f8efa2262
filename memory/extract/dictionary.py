"""Tell ordinary English words from the rest, by the word lists of the pipeline's lemmatizer."""

from functools import cache

from memory.extract.parsing import parser

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
ENDINGS = ("", "s", "es", "d", "ed", "ing")


def is_dictionary_word(word: str, pipeline: str) -> bool:
    """For a word in lower case. The lists hold some famous names too."""
    lemmas = _lemmas(pipeline)
    if lemmas is None or word in parser(pipeline).Defaults.stop_words:
        return True  # with no lists, the careful guess
    return any(word.removesuffix(ending) in lemmas for ending in ENDINGS)


@cache
def _lemmas(pipeline: str) -> frozenset[str] | None:
    lookups = getattr(dict(parser(pipeline).pipeline).get("lemmatizer"), "lookups", None)
    if lookups is None or not lookups.has_table("lemma_index"):
        return None
    table = lookups.get_table("lemma_index")
    return frozenset(lemma for part in PARTS_OF_SPEECH for lemma in table.get(part, ()))
