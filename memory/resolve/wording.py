"""What the words around a mention say about it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.lang.sentences import sentences
from memory.resolve.names import places
from memory.resolve.names.words import listed, plain
from memory.schema.spans import DATE, NAME, ORGANIZATION, PERSON, PLACE, Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SUBJECT, OBJECT, OWNER, OBLIQUE = "subject", "object", "owner", "oblique"
REACH = 60  # characters on either side in which a cue is looked for
CONTEXT_WORDS, CONTEXT_TOKENS = 10, 20

_PARTS = {
    **dict.fromkeys(("nsubj", "nsubjpass", "ROOT"), SUBJECT),
    **dict.fromkeys(("dobj", "dative", "attr", "oprd"), OBJECT),
    "poss": OWNER,
}
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ")
_REGION_AFTER = re.compile(r"(?:,| in| on|, in| \()? ?(?:the )?((?:[A-Za-z.]+ ?){1,3})")
_WORD_BEFORE_OF = re.compile(r"(\w+) (?:of|called) $")
_ORIGIN = re.compile(r" from (?:the |my |our )?(\w+)")
_ANOTHER = re.compile(
    r"\b(?:another|different|second|the other|also (?:called|named|an?)|(?:is|['’]s) also) $"
    r"|\b(?:another|different) \w+ (?:called|named) $"
)
_NAMED = re.compile(r"\b(?:called|named|name(?:['’]?s| is)) $")
_SUPPOSES = re.compile(r"\b(?:if|whether|wish|pretend|imagine|suppose|dream[te]d?)\b[^,;]*$")
_AS_WELL = re.compile(r",? (?:too|as well)\b")
_NOT_THE_SAME = re.compile(
    r"\W+(?:(?:is )?no relation|not (?:the same|that one|my)|(?:a )?different)\b"
)
_CORRECTION = re.compile(
    r"\bmis-?spel|\bspel(?:t|led|ling)\b|\b(?:sur)?name\b"
    r".{0,30}\b(?:wrong|actually|mis(?:read|heard))"
    r"|\b(?:wrong|correct\w*|mis(?:read|heard))\b.{0,20}\b(?:sur)?name\b"
)
_TYPE_CUES = (  # a type, what stands before such a name, and what stands after it
    (
        ORGANIZATION,
        re.compile(
            r"\b(?:(?:work\w*|job|role|interview\w*|intern\w*) (?:at|for)|joined|"
            r"(?:bank|insur|account)\w* with) $"
        ),
        re.compile(r" (?:is|are) hiring\b| (?:laid off|acquired|shares|stock)\b"),
    ),
    (
        PERSON,
        re.compile(
            r"\b(?:with|w/?|(?<!m )(?<!was )(?<!been )told|"
            r"tell|ask|asked|give|gave|met|texted|thank|thanks|owe) $"
        ),
        re.compile(
            r" (?:and (?:i|me)\b|(?:just |has |had )?(?:rang|called|texted|thinks|wants|"
            r"told|asked|loves|likes|hates|turns|turned|came|lives|works|phoned|starts|got)\b)"
            r"|['’]s (?:birthday|mum|mom|dad|wife|husband|party|teacher)\b"
        ),
    ),
    (
        PLACE,
        re.compile(
            r"(?:(?<!believe )(?<!interested )\bin|\bnear|\baround|\boutside|\bacross|"
            r"\b(?:fl[yiea]\w*|mov\w+|trip|train|bus|go|goes|going|went|dr[io]v\w+|off|back|travel\w*|"
            r"tickets?) (?:to|from|into)) $"
        ),
        re.compile(r" (?:airport|station|trip|weather)\b"),
    ),
)


class Wording:
    def __init__(self, doc: "Doc", spans: Sequence[Span]) -> None:
        self.doc, self.text = doc, doc.text
        lower = self.text.lower()
        self.lower = lower if len(lower) == len(self.text) else self.text
        self.sentences = sentences(self.text) or [(0, len(self.text))]
        self._starts = [start for start, _ in self.sentences]
        self._offsets = [token.idx for token in doc]
        self._dates = {at for s in spans if s.kind == DATE for at in range(s.start, s.end)}
        self._names = {span.start: span for span in spans if span.kind == NAME}
        self._words: dict[int, str] = {}
        self._nouns: set[str] = set()
        self._contexts: dict[tuple[int, int], list[str]] = {}

    def sentence(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def before(self, span: Span) -> str:
        """The lower-cased text before the span and its title, within the sentence."""
        first = max(self._starts[self.sentence(span.start)], span.start - REACH)
        text = self.lower[first : span.start]
        return text.rstrip().removesuffix(span.title.lower()) if span.title else text

    def after(self, span: Span) -> str:
        return self.lower[span.end : self._end(span)]

    def _end(self, span: Span) -> int:
        return min(self.sentences[self.sentence(span.start)][1], span.end + REACH)

    def _index(self, offset: int) -> int:
        return max(0, bisect_right(self._offsets, offset) - 1)

    def head(self, span: Span) -> "Token":
        first, last = self._index(span.start), self._index(span.end - 1)
        tokens = [self.doc[at] for at in range(last, first - 1, -1)]
        return next((t for t in tokens if t.head == t or not first <= t.head.i <= last), tokens[0])

    def part(self, span: Span) -> str:
        """Whether it is a subject, an object or an owner, or follows a verb's preposition."""
        token = self.head(span)
        for _ in range(3):
            if token.dep_ in ("appos", "conj", "compound") and token.head.pos_ != "VERB":
                token = token.head
        if self.text[span.end : span.end + 2] in ("'s", "’s") and token.dep_ != "nsubj":
            return OWNER
        opens = span.start - len(span.title) - 1 <= self._starts[self.sentence(span.start)]
        if token.dep_ == "pobj" and token.head.lower_ not in ("of", "like", "as", "than"):
            return OBLIQUE
        return _PARTS.get(token.dep_) or (SUBJECT if opens else "")

    def context(self, span: Span) -> list[str]:
        """The telling words nearest to the span, short of any namesake in the sentence."""
        place = span.start, span.end
        if place not in self._contexts:
            self._contexts[place] = self._context(span)
        return self._contexts[place]

    def _context(self, span: Span) -> list[str]:
        start, end = self.sentences[self.sentence(span.start)]
        first, last = self._index(span.start), self._index(span.end - 1)
        own = set(span.text.lower().split())
        after = self._telling(
            range(last + 1, min(last + CONTEXT_TOKENS, self._index(end - 1)) + 1), own
        )
        left = range(first - 1, max(first - CONTEXT_TOKENS, self._index(start)) - 1, -1)
        before = self._telling(left, own, whole=True)
        half = CONTEXT_WORDS // 2
        return list(dict.fromkeys(after[:half] + before[:half] + after[half:]))[:CONTEXT_WORDS]

    def topics(self, span: Span) -> frozenset[str]:
        """Those of its context words that are nouns or names."""
        return frozenset(word for word in self.context(span) if word in self._nouns)

    def _telling(self, indexes: range, own: set[str], whole: bool = False) -> list[str]:
        words: list[str] = []
        for index in indexes:
            name = self._names.get(self._offsets[index])
            if name and not own.isdisjoint(name.text.lower().split()):
                return [] if whole else words  # what follows a namesake is about the namesake
            if word := self._word(index):
                words.append(word)
        return words

    def _word(self, index: int) -> str:
        if index not in self._words:
            token = self.doc[index]
            tells = token.is_alpha and not token.is_stop and 2 < len(token) < 30
            is_name = token.idx in self._names
            word = ""
            if is_name or (tells and token.pos_ in _CONTENT and token.idx not in self._dates):
                word = plain(token.text if is_name else token.lemma_)[:30]
            if is_name or token.pos_ in ("NOUN", "PROPN"):
                self._nouns.add(word)
            self._words[index] = "" if word in listed("filler") else word
        return self._words[index]

    def region(self, span: Span) -> str:
        """The key of the region or country that is given right after a city."""
        match = _REGION_AFTER.match(self.text, span.end, self._end(span))
        words = match[1].split() if match else []
        for count in range(len(words), 0, -1):
            name = " ".join(words[:count]).rstrip(".")
            is_listed = len(words) > count and words[count] in ("and", "or")
            if (len(name) > 3 or name.isupper()) and (region := places.region_of(name)):
                return "" if is_listed and not self._lies_alone(span) else region.key
        return ""

    def _lies_alone(self, span: Span) -> bool:
        return not self.before(span).endswith(", ")

    def word_before_of(self, span: Span) -> str:
        match = _WORD_BEFORE_OF.search(self.before(span))
        return match[1] if match else ""

    def origin(self, span: Span) -> str:
        """ "yoga" of "Priya from yoga"."""
        match = _ORIGIN.match(self.after(span))
        if not match or span.end + match.start(1) in self._dates:
            return ""
        name = self._names.get(span.end + match.start(1))
        preposition = self.doc[self._index(span.end + 1)]
        is_attached = preposition.head == self.head(span) or not self.before(span)
        return plain(match[1]) if is_attached and not (name and name.type == PLACE) else ""

    def is_another(self, span: Span, follows_role: bool) -> bool:
        """Whether the name is said to be a namesake's: "another Sam", "my vet is Sam too"."""
        before, after = self.before(span), self.after(span)
        ends_phrase = not after[1:2].isalpha() or self.head(span).dep_ != "compound"
        is_predicate = self.is_named(span) or (follows_role and before.endswith(" is "))
        return bool(
            (_ANOTHER.search(before) and ends_phrase)
            or _NOT_THE_SAME.match(after)
            or (is_predicate and _AS_WELL.match(after))
        )

    def is_named(self, span: Span) -> bool:
        """Whether the name is being given, as in "a man called Sam", and not just used."""
        before = self.before(span)
        if before.endswith("called ") and self.head(span).dep_ == "dobj":
            return False  # "I called Sam"
        return bool(_NAMED.search(before))

    def is_supposed(self, span: Span) -> bool:
        return bool(_SUPPOSES.search(self.before(span)))

    def counts_namesakes(self, span: Span) -> bool:
        """Whether the message has said that there are "two Sams"."""
        said = self.lower[max(0, span.start - 4 * REACH) : span.start]
        name = span.text.lower()
        return any(
            f"{count} {name}{s}" in said for count in ("two", "2") for s in ("s", "es", "'s")
        )

    def is_correction(self, span: Span) -> bool:
        """Whether the words around it say that a name was given wrongly."""
        near = self.lower[max(0, span.start - 2 * REACH) : span.end + REACH]
        return bool(_CORRECTION.search(near))

    def type_cue(self, span: Span) -> str:
        """The type that the neighbouring words call for, if any."""
        if span.title:
            return PERSON
        before, after = self.before(span), self.after(span)
        is_owner = after.startswith(("'s", "’s"))
        for type, left, right in _TYPE_CUES:
            if (not is_owner and left.search(before)) or right.match(after):
                return type
        return ""
