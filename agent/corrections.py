"""The dialogue that starts with "Forget my salary": show what would go, ask, and erase on a yes.

No model takes part. Neither the request nor the answers are stored, as they would keep the secret.
"""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from agent.cues import LONGEST_REQUEST, cue
from memory import EntityMemory, InputError
from memory.lang.sentences import sentences
from memory.schema.log import Entry

OFFER_LASTS = timedelta(minutes=30)
MOST_SHOWN, LONGEST_SHOWN = 20, 300  # sentences that surely go, and characters of each
QUESTION = "This can't be undone. Shall I erase it? Answer yes or no."
KEPT, FORGOTTEN = "Nothing was forgotten.", "Forgotten."
NOTHING_FOUND = "I found nothing about that, so nothing was erased. Your request was not stored."
_QUOTING = re.compile(r'[\n:"“”>`]')  # what sets off words that are not the user's own


@dataclass(frozen=True, slots=True)
class Target:
    """What a forget would erase. The user may leave any of the `likely` sentences."""

    erase: Callable[[list[str], bool], list[str]]  # takes those chosen, and whether it is a dry run
    sure: Sequence[str] = ()
    likely: Sequence[str] = ()

    def chosen(self, picks: str) -> list[str] | None:
        """What "all", "none" or numbers from 1 stand for. None if they are not on the list."""
        picks = picks.strip().lower()
        if picks in ("all", "none"):
            return list(self.likely) if picks == "all" else []
        numbered = {str(number): text for number, text in enumerate(self.likely, 1)}
        numbers = re.split(r"(?:[\s,]|and)+", picks)
        return [numbered[n] for n in numbers] if numbered.keys() >= set(numbers) else None


def entity_target(memory: EntityMemory, entity_id: str) -> Target:
    sure = memory.forget(entity_id, dry_run=True, likely=False)
    certain, everything = set(sure), memory.forget(entity_id, dry_run=True)
    likely = [text for text in dict.fromkeys(everything) if text not in certain]
    return Target(lambda chosen, dry_run: memory.forget(entity_id, dry_run, chosen), sure, likely)


def message_target(memory: EntityMemory, id: str) -> Target:
    sure = memory.forget_message(id, dry_run=True)
    return Target(lambda _, dry_run: memory.forget_message(id, dry_run), sure)


def topic_target(memory: EntityMemory, topic: str, also: Sequence[str] = ()) -> Target:
    def erase(chosen: list[str], dry_run: bool) -> list[str]:
        return memory.forget_sentences(chosen, dry_run) if chosen else []

    return Target(erase, likely=list(dict.fromkeys([*memory.sentences_about(topic), *also])))


@dataclass(frozen=True, slots=True)
class _Request:
    topic: str
    rest: str  # the message's other sentences
    is_certain: bool  # "delete the second line" may be meant for the model


@dataclass(frozen=True, slots=True)
class _Offer:
    find: Callable[[], Target]
    shown: Target
    at: datetime
    after: str | None = None  # the thread's latest entry when it was made


class Corrections:
    """Holds each thread's open offer, in this process only. It has to see every turn."""

    def __init__(self, has_model: bool) -> None:
        self._has_model = has_model
        self._offers: dict[tuple[str, str], _Offer] = {}
        self._lock = threading.Lock()

    def reply(self, memory: EntityMemory, entry: Entry) -> str | None:
        """The whole reply to a message that is part of the dialogue, and None to any other."""
        with self._lock:
            offer = self._offers.pop((memory.user, entry.thread), None)
        if entry.speaker or len(entry.text) > LONGEST_REQUEST:
            return None
        is_open = offer is not None and _is_open(offer, memory, entry)
        if offer and is_open and (answer := self._answer(offer, memory, entry)):
            return answer
        request = _read_request(entry.text.strip())
        return self._ask(request, memory, entry) if request else None

    def _ask(self, request: _Request, memory: EntityMemory, entry: Entry) -> str | None:
        is_for_the_model = self._has_model and not request.is_certain
        if request.rest:
            memory.submit(request.rest, entry.at, entry.thread, id=entry.id)
        memory.flush(memory.settings.wait)
        named = [entity for entity in memory.find(request.topic) if entity.type != "date"]
        if is_for_the_model and not (named or cue("own").match(request.topic)):
            return None
        find: Callable[[], Target]
        if cue("everything").fullmatch(request.topic):
            find = partial(_everything, memory)
        elif cue("latest").fullmatch(request.topic):
            find = partial(_latest_target, memory, entry.thread, request.rest)
        elif len(named) > 1:
            names = " or ".join(entity.name for entity in named)
            return f"That could be {names}. Ask again with the full name."
        elif named:
            find = partial(entity_target, memory, named[0].id)
        else:
            find = partial(topic_target, memory, request.topic)
        target = find()
        if not (target.sure or target.likely):
            return None if is_for_the_model else NOTHING_FOUND
        return self._offer(_Offer(find, target, entry.at), memory, entry)

    def _offer(self, offer: _Offer, memory: EntityMemory, entry: Entry) -> str:
        offer = replace(offer, at=entry.at, after=_latest(memory, entry.thread))
        with self._lock:
            for key, old in list(self._offers.items()):
                if entry.at - old.at > OFFER_LASTS:
                    del self._offers[key]
            self._offers[memory.user, entry.thread] = offer
        return _shown(offer.shown)

    def _answer(self, offer: _Offer, memory: EntityMemory, entry: Entry) -> str | None:
        text = entry.text.strip()
        if cue("no").fullmatch(text):
            return KEPT
        yes = cue("yes", "picks").fullmatch(text)
        if not (yes or cue("nearly_yes").fullmatch(text)):
            return None
        try:
            now = offer.find()
        except InputError:  # it was forgotten some other way
            return NOTHING_FOUND
        if not (now.sure or now.likely):
            return NOTHING_FOUND
        chosen = now.chosen(yes["picks"] or "all") if yes else None
        # More may have been said in another thread, and only what was shown may go.
        if chosen is None or (now.sure, now.likely) != (offer.shown.sure, offer.shown.likely):
            return f"Nothing is erased yet. {self._offer(replace(offer, shown=now), memory, entry)}"
        return FORGOTTEN if now.erase(chosen, False) else KEPT


def _read_request(text: str) -> _Request | None:
    if _QUOTING.search(text):
        return None
    for start, end in sentences(text):
        sentence, rest = " ".join(text[start:end].split()), (text[:start] + text[end:]).strip()
        if found := cue("before", "forget", "after").fullmatch(sentence):
            topic, is_certain = found["topic"], True
        elif (found := cue("before", "erase", "after").fullmatch(sentence)) and not rest:
            topic, is_certain = found["topic"], bool(found["memory"])
        else:
            continue
        if topic.lower() == "it" and cue("polite").search(sentence):
            topic = "that"
        if cue("everything").fullmatch(topic):
            return _Request(topic, rest, is_certain)
        if lead := cue("about").match(topic):
            return _Request(topic[lead.end() :], rest, is_certain=True)
        if not cue("idiom").fullmatch(topic):
            return _Request(topic, rest, is_certain)
    return None


def _everything(memory: EntityMemory) -> Target:
    def erase(_: list[str], dry_run: bool) -> list[str]:
        count = memory.forget_user(dry_run)
        return [f"all that you have told me, in every thread (messages: {count:,})"]

    return Target(erase, erase([], True))


def _latest_target(memory: EntityMemory, thread: str, rest: str) -> Target:
    if rest:  # "I shouldn't have told you my salary. Please forget that."
        return topic_target(memory, rest, [rest[start:end] for start, end in sentences(rest)])
    recent = memory.messages(thread, limit=MOST_SHOWN)
    latest = next((message for message in reversed(recent) if message.role == "user"), None)
    return message_target(memory, latest.id) if latest else Target(lambda *_: [])


def _shown(target: Target) -> str:
    sure, lines = list(dict.fromkeys(target.sure)), ["This would be erased:"]
    lines += [f"- {_brief(text)}" for text in sure[:MOST_SHOWN]]
    if len(sure) > MOST_SHOWN:
        lines.append(f"- and {len(sure) - MOST_SHOWN:,} more")
    if sure and target.likely:
        lines.append('These may be about it too. To keep them, answer "yes none":')
    lines += [f"{number}. {_brief(text)}" for number, text in enumerate(target.likely, 1)]
    if not sure:
        lines.append("So would my replies that repeat it.")
    if len(target.likely) > 1:
        lines.append('To take only some, give their numbers, as in "yes 1".')
    return "\n".join([*lines, QUESTION])


def _brief(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"


def _is_open(offer: _Offer, memory: EntityMemory, entry: Entry) -> bool:
    """Another process may have taken a turn since, and the yes would be meant for that."""
    is_recent = abs(entry.at - offer.at) <= OFFER_LASTS
    return is_recent and offer.after == _latest(memory, entry.thread)


def _latest(memory: EntityMemory, thread: str) -> str | None:
    return next((message.id for message in memory.messages(thread, limit=1)), None)
