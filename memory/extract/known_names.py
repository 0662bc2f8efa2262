"""Find the names that the memory or the settings already hold, in any letter case."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from memory.extract.dictionary import is_dictionary_word
from memory.extract.tidy import fold
from memory.models.priority import giving_way
from memory.schema.extractor import Name
from memory.schema.links import Known
from memory.schema.profile import Profile
from memory.schema.spans import ORGANIZATION, PERSON
from memory.settings import Settings

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token
    from spacy.tokens import Span as Tokens

LONGEST_PHRASE = 6  # tokens
NOUN_ROLES = frozenset({"nsubj", "nsubjpass", "poss", "dative"})


def name_keys(profile: Profile) -> set[str]:
    """The index keys under which this entity's names are looked for."""
    forms = {fold(form) for form in profile.forms}
    if profile.type == PERSON:
        parts = {words[edge] for form in forms if (words := form.split()) for edge in (0, -1)}
        forms |= {part for part in parts if len(part) > 2 and part.isalpha()}
    return {"=" + form for form in forms | {fold(profile.name)} if form}


def short_keys(profile: Profile) -> set[str]:
    """A firm's acronym and first word. Unlike names, they are looked for only with capitals."""
    names = [form.split() for form in profile.forms] if profile.type == ORGANIZATION else []
    shorts = {"".join(word[0] for word in words if word[0].isupper()) for words in names}
    shorts |= {words[0] for words in names if len(words) > 1}
    return {"^" + short for short in shorts if _may_be_short(short)}


def _may_be_short(word: str) -> bool:
    return len(word) > 2 and word[0].isupper() and word.isalpha()


class DeclaredNames:
    """The names, aliases and patterns in the settings."""

    def __init__(self, settings: Settings) -> None:
        self.types: dict[str, str | None] = {}  # by folded form; None where no type is given
        self.full_names: dict[str, str] = {}
        for name, forms in settings.aliases.items():
            for form in map(fold, (name, *forms)):
                self.types[form], self.full_names[form] = None, name
        self.patterns: list[tuple[re.Pattern[str], str]] = []
        for type, own in settings.types.items():
            aliases = [form for name, forms in own.aliases.items() for form in (name, *forms)]
            self.types.update(dict.fromkeys(map(fold, (*own.names, *aliases)), type))
            self.patterns += [(re.compile(pattern), type) for pattern in own.patterns]

    def matches(self, text: str) -> Iterator[Name]:
        """A pattern's first group is the name, or else its whole match."""
        for pattern, type in self.patterns:
            for match in pattern.finditer(text):
                start, end = match.span(1 if pattern.groups else 0)
                if start < end:
                    yield Name(start, end, type)


def look_up(
    doc: "Doc", known: Known, declared: DeclaredNames, pipeline: str
) -> tuple[list[Name], list[Name]]:
    """The names whose type the settings fix, and the other familiar ones. Longest come first."""
    phrases = list(giving_way(_phrases(doc)))
    keys = {form for form, _, _ in phrases}
    keys |= {fold(declared.full_names[form]) for form in keys & declared.full_names.keys()}
    shorts = [token for token in doc if _may_be_short(token.text)]
    stored = known.candidates({*("=" + key for key in keys), *("^" + t.text for t in shorts)}, 2)
    fixed, familiar = [], []
    for form, first, last in sorted(phrases, key=lambda phrase: phrase[1] - phrase[2]):
        is_declared = form in declared.types
        if not is_declared and "=" + form not in stored:
            continue
        tokens = doc[first:last]
        if not _is_used_as_a_name(tokens, pipeline):
            continue
        if type := declared.types.get(form):
            fixed.append(Name(tokens.start_char, tokens.end_char, type))
        else:
            type = _type_of(form, declared.full_names.get(form, ""), stored)
            familiar.append(Name(tokens.start_char, tokens.end_char, type))
    familiar += [
        Name(token.idx, token.idx + len(token), ORGANIZATION)
        for token in shorts
        if "^" + token.text in stored and not _is_ordinary_word(token, pipeline)
    ]
    return fixed, familiar


def _phrases(doc: "Doc") -> Iterator[tuple[str, int, int]]:
    """Each run of tokens that could be a name: its folded text and its token range."""
    text = doc.text
    tokens = [(t.idx, t.idx + len(t), t.is_punct or t.is_space, t.is_stop) for t in doc]
    for first, (start, _, is_mark, is_stop) in enumerate(tokens):
        if is_mark:
            continue
        for last, (_, end, ends_in_mark, ends_in_stop) in enumerate(
            tokens[first : first + LONGEST_PHRASE], first + 1
        ):
            phrase = text[start:end]
            # Look-ups cost time, and few names start or end with a small word in lower case.
            is_filler = is_stop and phrase[0].islower() and not phrase.startswith("the ")
            is_filler |= ends_in_stop and phrase.islower() and not phrase.endswith(("'s", "’s"))
            if not ends_in_mark and not (is_filler and last > first + 1):
                yield fold(phrase), first, last


def _type_of(form: str, full_name: str, stored: Mapping[str, list[Profile]]) -> str:
    profiles = stored.get("=" + form) or stored.get("=" + fold(full_name))
    # An alias with no type and no entity yet: the extractor's own finding, if any, comes first.
    return profiles[0].listed_type if profiles else ORGANIZATION


def _is_used_as_a_name(tokens: "Tokens", pipeline: str) -> bool:
    """Whether a phrase that spells a known name is one here: "ask mark", not "a question mark"."""
    if len(tokens) > 1:
        return not all(token.is_stop or token.is_punct for token in tokens)
    token = tokens[0]
    before = token.doc[token.i - 1] if token.i else None
    is_shouted = token.is_upper and before is not None and before.is_upper
    is_marked = token.text[0].isupper() and len(token) > 1
    is_marked &= not (token.is_sent_start or is_shouted)
    if not _is_ordinary_word(token, pipeline) or is_marked:
        return True
    if token.is_stop:
        return token.pos_ == "PROPN" and token.dep_ in NOUN_ROLES
    is_modified = before is not None and (
        before.tag_ in ("DT", "PRP$")
        or (before.head == token and before.dep_ in ("amod", "compound"))
    )
    acts = token.pos_ == "NOUN" and token.dep_ in NOUN_ROLES
    return not is_modified and (token.pos_ == "PROPN" or acts)


def is_common_noun(name: Name, doc: "Doc", pipeline: str) -> bool:
    """As in "a question mark": a plain word in lower case, with an article."""
    tokens = doc.char_span(name.start, name.end)
    if name.type != PERSON or tokens is None or len(tokens) > 1 or not tokens[0].is_lower:
        return False
    has_article = any(left.lower_ in ("a", "an", "the") for left in tokens[0].lefts)
    return has_article and tokens[0].pos_ == "NOUN" and _is_ordinary_word(tokens[0], pipeline)


def _is_ordinary_word(token: "Token", pipeline: str) -> bool:
    return token.is_stop or len(token) < 3 or is_dictionary_word(token.lower_, pipeline)
