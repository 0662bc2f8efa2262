"""Write the request for one call: some messages, with the claims and names that they touch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from memory.ledger.claims import Ledger
from memory.ledger.slots import is_part, key_of, slot_of
from memory.recall.secrets import MASK, Secrets
from memory.records import Claim
from memory.refine.backlog import LONGEST_SENT
from memory.runtime.reviews import open_questions
from memory.schema.claims import USER, Assertion, StoredClaim
from memory.schema.links import SELF
from memory.schema.log import REPLY, Entry
from memory.schema.reading import CORRECTS, HOLDS, NEW, PAST, VOICES, Place, Stretch
from memory.schema.spans import NAME
from memory.store.codec import dump
from memory.store.session import Session

LONGEST_CONTEXT = 400  # characters of a reply, or of an earlier message
EARLIER = 4  # entries of each thread, so that a role-play is seen to go on
LONGEST_MARK = 60
MOST_CLAIMS, MOST_NAMES, MOST_REVIEWS = 100, 150, 10
GAP = " ... "


@dataclass
class Request:
    """The model cites messages, claims and reviews by their numbers here, and sees no id."""

    messages: dict[int, Entry]
    shown: list[Entry] = field(default_factory=list)  # with replies and earlier messages
    claims: dict[int, str] = field(default_factory=dict)
    reviews: dict[int, tuple[str, list[str]]] = field(default_factory=dict)  # with candidates
    text: str = ""


@cache
def instructions() -> str:
    return files(__package__).joinpath("prompt.txt").read_text(encoding="utf-8").strip()


def tellings(session: Session, claim: StoredClaim) -> list[Assertion]:
    """The assertions that the claim rests on, in the order of the log."""
    return [
        told
        for told in session.derived.assertions_of(claim.subject_id, slot_of(claim))
        if told.stance in (HOLDS, NEW, CORRECTS, PAST)
        if key_of(told) == key_of(claim) or is_part(told, claim)
    ]


def write_request(session: Session, messages: Sequence[Entry]) -> Request:
    return _Writer(session, messages).request()


class _Writer:
    def __init__(self, session: Session, messages: Sequence[Entry]) -> None:
        self._session, self._store = session, session.derived
        # Whatever `mask_secrets` says of summaries, which go where the user has put them.
        self._secrets = Secrets(self._store)
        self._mask = self._secrets.mask
        self._request = Request(dict(enumerate(messages, 1)))
        self._numbers = {entry.seq: number for number, entry in self._request.messages.items()}
        links = (x for own in self._store.links_in(self._numbers).values() for x in own)
        self._links = [x for x in links if not self._is_secret((x.seq, x.span.start, x.span.end))]
        self._ledger = Ledger(self._store, max(entry.at for entry in messages))

    def request(self) -> Request:
        parts: dict[str, Sequence[object]] = {
            "messages": list(self._messages()),
            "names": self._names(),
            "claims": list(self._claims()),
            "reviews": list(self._reviews()),
        }
        lists = (f'"{key}":[\n' + ",\n".join(map(dump, rows)) + "]" for key, rows in parts.items())
        self._request.text = "{" + ",\n".join(lists) + "}"
        return self._request

    def _messages(self) -> Iterator[dict[str, Any]]:
        own, log = self._request.messages.values(), self._session.log
        entries = {e.seq: e for one in own for e in (*log.preceding(one, EARLIER), one)}
        self._request.shown = [entries[seq] for seq in sorted(entries) if entries[seq].text.strip()]
        heard, threads, last = self._store.heard(entries), dict[str, int](), None
        for entry in self._request.shown:
            # A thread's own name may be private.
            where = threads.setdefault(entry.thread, len(threads) + 1), str(entry.at.date())
            if where != last:
                yield {"thread": where[0], "day": where[1]}
            last = where
            yield self._message(entry, heard[entry.seq].stretches if entry.seq in heard else ())

    def _message(self, entry: Entry, stretches: Sequence[Stretch]) -> dict[str, Any]:
        number, text = self._numbers.get(entry.seq), self._mask(entry.text, stretches)
        writer = "assistant" if entry.kind == REPLY else "speaker" if entry.speaker else "user"
        row = {
            "n": number,
            "name": entry.speaker and self._mask(entry.speaker),
            writer: _clipped(text, LONGEST_SENT if number else LONGEST_CONTEXT),
            "marked": [
                [s.kind, _clipped(self._mask(entry.text, stretches, s.start, s.end), LONGEST_MARK)]
                for s in stretches
                if number and s.kind in VOICES
            ][:MOST_REVIEWS],
        }
        return {key: value for key, value in row.items() if value}

    def _names(self) -> list[str]:
        ids = dict.fromkeys(x.entity_id for x in self._links if x.entity_id and x.span.kind == NAME)
        listed = [p for p in map(self._store.profile, ids) if p and p.is_listed]
        return [f"{self._mask(p.name)} ({p.listed_type})" for p in listed[:MOST_NAMES]]

    def _claims(self) -> Iterator[dict[str, Any]]:
        touched = [SELF, *(link.entity_id for link in self._links if link.entity_id)]
        touched += [told.subject_id for told in self._store.assertions_in(self._numbers)]
        found = {x.id: x for id in dict.fromkeys(touched) for x in self._ledger.claims(id, True)}
        rows = []
        for claim in found.values():
            stored = self._store.claim(claim.id)
            told = self._tellings(stored)
            seqs = [telling.seq for telling in told]
            ended_in = stored.ended_by[:1] if stored else ()
            here = sorted({self._numbers[x] for x in (*seqs, *ended_in) if x in self._numbers})
            is_known = claim.author == USER or min(seqs, default=0) <= max(self._numbers)
            if here or (claim.current and is_known):
                rows.append((claim, here, told))
        rows.sort(key=lambda row: not row[1])  # those read here are the last to be cut
        for number, (claim, here, told) in enumerate(rows[:MOST_CLAIMS], 1):
            self._request.claims[number] = claim.id
            words = self._worded(claim, told)
            row = {"id": number, "is" if claim.current else "was": words, "in": here}
            yield {k: v for k, v in (row | {"fixed": claim.author == USER}).items() if v}

    def _tellings(self, stored: StoredClaim | None) -> list[Assertion]:
        return tellings(self._session, stored) if stored else []

    def _worded(self, claim: Claim, assertions: Sequence[Assertion]) -> str:
        attribute = f"{claim.attribute}:{claim.label}" if claim.label else claim.attribute
        subject, value = claim.subject if claim.subject_id else SELF, claim.value
        for told in assertions:
            subject = MASK if self._is_secret(told.subject_at) else subject
            value = MASK if self._is_secret((told.seq, told.start, told.end)) else value
        return " | ".join(map(self._mask, (subject, attribute, value)))

    def _is_secret(self, place: Place) -> bool:
        """A password that was read as a name, or a code as a phone, shows only where it stood."""
        if not place or place[1] < 0:
            return False
        seq, start, end = place
        heard = self._store.heard([seq]).get(seq)
        return bool(heard and self._secrets.hidden(heard.entry.text, heard.stretches, start, end))

    def _reviews(self) -> Iterator[dict[str, Any]]:
        has_any = any(link.candidates for link in self._links)
        for question in open_questions(self._session) if has_any else ():
            own = [link for link in question.links if link.seq in self._numbers]
            if own and (number := len(self._request.reviews) + 1) <= MOST_REVIEWS:
                ids = [candidate.id for candidate in question.review.candidates]
                self._request.reviews[number] = question.review.id, ids
                yield {
                    "id": number,
                    "name": self._mask(own[0].span.text),
                    "in": sorted({self._numbers[link.seq] for link in own}),
                    "candidates": {str(n): self._described(id) for n, id in enumerate(ids, 1)},
                }

    def _described(self, entity_id: str) -> list[str]:
        profile = self._store.profile(entity_id)
        claims = self._ledger.claims(entity_id)[:5]
        known = (self._worded(x, self._tellings(self._store.claim(x.id))) for x in claims)
        return [self._mask(profile.name if profile else ""), *known]


def _clipped(text: str, length: int) -> str:
    """A request or a question stands at one end of a long text."""
    return text if len(text) <= length else text[: length // 2] + GAP + text[-(length // 2) :]
