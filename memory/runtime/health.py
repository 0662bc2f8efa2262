"""How a memory is doing: its counts, and what deserves a look."""

from collections.abc import Iterator
from typing import Any

from memory.extract.dictionary import is_dictionary_word
from memory.extract.tidy import fold
from memory.records import Finding
from memory.runtime import reviews, versions
from memory.runtime.derive.linking import RESOLUTION_FAILED
from memory.schema.log import DECISIONS, MESSAGE, REPLY
from memory.schema.profile import Profile
from memory.schema.reading import FOREIGN
from memory.schema.spans import DATE, NAME, PERSON, PRONOUN
from memory.settings import Settings
from memory.store.session import Session

MANY_FORMS = 8
MANY_MENTIONS, LARGE_SHARE = 50, 0.5


def stats(session: Session) -> dict[str, Any]:
    logged, unresolved = session.log.counts(), session.derived.unresolved()
    errors = dict(session.queue.parked())
    return {
        "messages": logged.get(MESSAGE, 0),
        "replies": logged.get(REPLY, 0),
        "decisions": sum(logged.get(kind, 0) for kind in DECISIONS),
        "entities": session.derived.counts(),
        "mentions": session.derived.link_count(),
        "unresolved": len(unresolved),
        "resolution_failures": len({x.seq for x in unresolved if x.reason == RESOLUTION_FAILED}),
        "reviews": len(reviews.open_questions(session)),
        "pending": session.queue.waiting()[0] - session.queue.waiting_replies(),
        "catching_up": versions.left_to_catch_up(session),
        "foreign": len(session.derived.tagged(f"stretch:{FOREIGN}")),
        "parked": len(errors),
        "errors": errors,
    }


def doctor(session: Session, settings: Settings) -> Iterator[Finding]:
    for id, error in session.queue.parked():
        yield Finding("parked message", f"It failed with {error}. Mend that, then retry.", None, id)
    yield from _orphaned_pronouns(session)
    profiles = [profile for profile in session.derived.profiles() if profile.type != DATE]
    total = sum(profile.mentions for profile in profiles)
    for profile in profiles:
        name, forms = profile.name, len({fold(form) for form in profile.forms})
        is_dominant = profile.mentions >= max(MANY_MENTIONS, LARGE_SHARE * total)
        if forms >= MANY_FORMS or is_dominant:
            text = (
                f"{name} has {profile.mentions} mentions under {forms} names. Split it if needed."
            )
            yield Finding("large entity", text, profile.id)
        if _looks_like_a_word(session, profile, settings):
            text = f"{name} looks like an ordinary word. If so, add it to stop_list and rebuild."
            yield Finding("stop-list candidate", text, profile.id)


def _orphaned_pronouns(session: Session) -> Iterator[Finding]:
    links = [
        link
        for link in session.derived.unresolved()
        if link.span.kind == PRONOUN and link.span.type == PERSON
    ]
    entries = session.log.by_seq({link.seq for link in links})
    for link in links:
        entry, span = entries[link.seq], link.span
        around = " ".join(entry.text[max(0, span.start - 40) : span.end + 40].split())
        yield Finding("orphaned pronoun", f'"{span.text}" is nobody in: {around}', None, entry.id)


def _looks_like_a_word(session: Session, profile: Profile, settings: Settings) -> bool:
    """A dictionary word that was never typed with a capital in the middle of a sentence."""
    word = profile.name.lower()
    if profile.place_kind or " " in word or not is_dictionary_word(word, settings.pipeline):
        return False
    links = [link for link in session.derived.links_to(profile.id) if link.span.kind != PRONOUN]
    return all(
        link.span.kind == NAME and (link.span.start == 0 or not link.span.text.istitle())
        for link in links
    )
