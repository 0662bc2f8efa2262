"""Tell ordinary English words from the rest, by the word lists of the pipeline's lemmatizer."""

from functools import lru_cache

from memory.extract.parsing import parser

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
ENDINGS = ("", "s", "es", "d", "ed", "ing")


@lru_cache(maxsize=4096)
def is_dictionary_word(word: str, pipeline: str) -> bool:
    """For a word in lower case. The lists hold some famous names too."""
    nlp = parser(pipeline)
    if word in nlp.Defaults.stop_words:
        return True
    lookups = getattr(dict(nlp.pipeline).get("lemmatizer"), "lookups", None)
    if lookups is None or not lookups.has_table("lemma_index"):
        return True  # the careful guess
    lemmas = lookups.get_table("lemma_index")
    stems = {word.removesuffix(ending) for ending in ENDINGS}
    return any(not stems.isdisjoint(lemmas.get(part, ())) for part in PARTS_OF_SPEECH)
