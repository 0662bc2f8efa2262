"""Find where the assistant has repeated what is being forgotten."""

import re
from collections import Counter, defaultdict

from memory.extract.dictionary import is_dictionary_word
from memory.extract.parsing import parser
from memory.forget.ordinary_words import is_name
from memory.forget.plan import Plan
from memory.forget.spelling import plain
from memory.lang.sentences import sentences
from memory.schema.log import MESSAGE, REPLY, Entry
from memory.store.session import Session

RETOLD = 0.75  # the share of a sentence's words that makes another one a retelling of it
_WORD = re.compile(r"\w{2,}")


def add_echoes(session: Session, plan: Plan, pipeline: str) -> None:
    forgotten = _Forgotten(plan, pipeline)
    prompts: dict[str, Entry] = {}  # by thread, the user's latest message
    replies = []
    for entry in session.log.since():
        if entry.kind == MESSAGE:
            prompts[entry.thread] = entry
            forgotten.still_said(plan.remainder(entry))
        elif entry.kind == REPLY and entry.seq > forgotten.since:
            replies.append((prompts.get(entry.thread), entry))
    for prompt, reply in replies:
        asked = plan.remainder(prompt) if prompt else ""
        if prompt and prompt.seq in plan.entries and not asked.strip():
            plan.cut_whole(reply)
            continue
        for start, end in sentences(reply.text):
            if forgotten.is_echoed(reply.text[start:end], asked):
                plan.cut(reply, (start, end))


def outdated_echoes(session: Session, old: Entry, pipeline: str) -> Plan:
    """After an edit: where replies repeat words that only the old text held."""
    before, plan = Plan(), Plan()
    before.cut_whole(old)
    forgotten, replies = _Forgotten(before, pipeline), []
    for entry in session.log.since():
        if entry.kind == MESSAGE:
            forgotten.still_said(entry.text)
        elif entry.kind == REPLY and entry.seq > old.seq:
            replies.append(entry)
    for reply in replies:
        for start, end in sentences(reply.text):
            if forgotten.is_given_away(reply.text[start:end], ""):
                plan.cut(reply, (start, end))
    return plan


class _Forgotten:
    """The words of the user's sentences that go."""

    def __init__(self, plan: Plan, pipeline: str) -> None:
        self._pipeline = pipeline
        cuts = [(entry, cut) for entry, cut in plan.cuts() if entry.kind != REPLY]
        self.since = min((entry.seq for entry, _ in cuts), default=2**62)
        texts = [entry.text[start:end] for entry, (start, end) in cuts]
        self._sentences = [self._words(text) for text in texts]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(self._sentences):
            for word in words:
                self._holders[word].append(number)
        self._only_there = set(self._holders)
        self._names = self._words(" ".join(w for t in texts for w in t.split()[1:] if w.istitle()))

    def still_said(self, text: str) -> None:
        if self._only_there:
            self._only_there -= self._words(text)

    def is_given_away(self, sentence: str, question: str) -> bool:
        """By a telling word that the user said nowhere else."""
        words = self._words(sentence) & self._holders.keys()
        topic = words | self._words(question)
        for word in words & self._only_there:
            if word in self._names and not self._is_name_in(sentence, word):
                continue
            is_rare = word in self._names or not is_dictionary_word(word, self._pipeline)
            if is_rare or any(len(self._sentences[n] & topic) > 1 for n in self._holders[word]):
                return True
        return False

    def is_echoed(self, sentence: str, question: str) -> bool:
        """Given away, or mostly retold."""
        if self.is_given_away(sentence, question):
            return True
        words = self._words(sentence) & self._holders.keys()
        shared = Counter(number for word in words for number in self._holders[word])
        return any(
            count > 1 and count >= RETOLD * len(self._sentences[number])
            for number, count in shared.items()
        )

    def _is_name_in(self, sentence: str, word: str) -> bool:
        """Uncle Bill does not take "the bill" with him."""
        matches = re.finditer(rf"\b{re.escape(word)}\b", plain(sentence), re.IGNORECASE)
        return any(is_name(sentence, x, False, self._pipeline, loose=True) for x in matches)

    def _words(self, text: str) -> set[str]:
        return set(_WORD.findall(plain(text).lower())) - parser(self._pipeline).Defaults.stop_words
