"""Tell a name from the ordinary word that is spelt like it."""

import re

from memory.extract.dictionary import is_dictionary_word
from memory.extract.parsing import parse, parser
from memory.forget.variants import HANDLE, LETTERS, is_common_word

_MAILBOX = re.compile(r"\W*@?([a-z]+)\d*(?:@.+|\W*)", re.IGNORECASE)


def is_name(text: str, match: re.Match[str], is_plural: bool, pipeline: str, loose: bool) -> bool:
    """Not as in "a question mark", "pay the bills", "gas_bill.pdf" or "Will you come?"."""
    word, (start, end) = match[0].lower(), match.span()
    if not is_dictionary_word(word, pipeline):
        return True
    before = re.split(r"\s", text[max(0, start - 80) : start])[-1]
    token = before + re.split(r"\s", text[start : end + 80])[0]
    is_capitalised = match[0][0].isupper()
    if HANDLE.search(token.strip("_")):
        is_mailbox = "@" in token and (box := _MAILBOX.fullmatch(token)) and box[1] == match[0]
        is_first = is_capitalised and not LETTERS.search(before)
        is_likely = is_mailbox or is_first or not is_common_word(word, pipeline)
        return loose and not is_plural and bool(is_likely)
    if is_capitalised and LETTERS.search(text, 0, start) and not text.isupper():
        return True
    if not is_capitalised and word in parser(pipeline).Defaults.stop_words:
        return False
    return _is_used_as_a_name(text, match, is_plural, pipeline, loose)


def _is_used_as_a_name(
    text: str, match: re.Match[str], is_plural: bool, pipeline: str, loose: bool
) -> bool:
    [doc] = parse([text], pipeline)
    tokens = doc.char_span(*match.span(), alignment_mode="expand")
    if not tokens:
        return True
    token, following = tokens[0], doc[tokens.end : tokens.end + 1]
    if is_plural:  # a possessive without its apostrophe, or else a plural
        return loose and token.dep_ in ("poss", "compound") and token.pos_ == "PROPN"
    if token.i == 0 and any(x.tag_ in ("DT", "PRP", "PRP$") for x in following):
        return False  # "Mark the date", "Hope you are well"
    if token.pos_ == "PROPN":
        return True
    if match[0][0].isupper() and any(x.tag_ in ("VBZ", "VBD", "MD", "POS") for x in following):
        return True
    is_modified = any(left.dep_ in ("det", "poss", "amod", "compound") for left in token.lefts)
    is_bare = token.pos_ == "NOUN" and not is_modified and token.dep_ != "compound"
    # Whoever uses capitals would have given a name one.
    return is_bare and (match[0][0].isupper() or (loose and text.islower()))
