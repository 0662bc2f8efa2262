"""Score passages and sentences. Scores add up like log-odds; one point is one step of evidence."""

import math
from dataclasses import dataclass

import numpy as np

from memory.models.embedder import Vectors
from memory.recall.search.corpus import NOWHERE, Array, Corpus
from memory.recall.search.focus import Focus
from memory.recall.search.indexing import QUESTION

KEYWORDS = 0.3  # for each point of BM25
MEANING = 10.0  # for a cosine of 1
SPEAKER = 3.0
DATE = 3.0
NEARBY = 0.2  # of each adjacent passage's score, and half as much of the next one's
REPLY = 0.15  # of the score of the question before it
CONVERSATION = 0.3  # of the best score in the same conversation
NEWS = 0.5
CONTENT = 1.0
EVENT = 0.5
ASKING = -1.5
RECENCY = 0.3
ASSISTANT, ASSISTANT_ASKED_FOR = -2.0, 3.0

SATURATION, LENGTH_BIAS = 1.2, 0.3  # BM25's k1 and b
LEAST_COSINE = 0.2  # below it, with nothing else in its favour, a passage is no match
LEAST_PROMPT = 1.0  # the score from which a question brings its short answer along
TOLD_WITHIN = 7  # days in which an event is usually told
MOST_TERMS = 24
ENOUGH_TERMS = 5  # a passage with fewer may be a mere pleasantry
SUBSTANCE = 1.0


@dataclass(frozen=True, slots=True)
class Scores:
    passages: Array  # minus infinity for one that is no match
    sentences: Array  # these compare only within a passage


def score(corpus: Corpus, focus: Focus, vector: Vectors | None) -> Scores:
    passages, sentences = _keywords(corpus, focus)
    by_keyword = passages > 0
    matches = by_keyword.copy()
    if vector is not None:
        cosines = corpus.similarity(vector)
        best = np.full(len(corpus), -1, np.float32)
        np.maximum.at(best, corpus.sentence_passage.rows, cosines)
        matches |= best >= LEAST_COSINE
        passages += MEANING * (best - best.mean())
        sentences += MEANING * (cosines - best.mean())
    # "Yes, badly" is about whatever the assistant had asked.
    answers = np.flatnonzero(corpus.prompt.rows != NOWHERE)
    prompts = corpus.prompt.rows[answers]
    passages[answers] = np.maximum(passages[answers], sentences[prompts] - ASKING)
    answered = answers[sentences[prompts] >= LEAST_PROMPT]
    matches[answered] = by_keyword[answered] = True
    dated = _dates(corpus, focus)
    asked_for = _speakers(corpus, focus) + dated
    passages += _surroundings(corpus, passages) + asked_for + _worth(corpus)
    passages += corpus.reply.rows * (ASSISTANT_ASKED_FOR if focus.asks_assistant else ASSISTANT)
    # An answer often shares no word with the question, while the message before it does.
    matches |= (asked_for > 0) | np.append(matches, False)[corpus.before.rows]
    matches &= ~corpus.idle.rows | by_keyword
    matches &= ~corpus.stale.rows | (dated > 0)
    return Scores(np.where(matches, passages, -np.inf), sentences)


def sentence_worth(sentences: Array) -> Array:
    """A pleasantry or a question is a poor quote, however close its passage is."""
    asking = sentences["flags"] & QUESTION > 0
    worth: Array = SUBSTANCE * np.log1p(sentences["terms"]) + ASKING * asking
    return worth


def _keywords(corpus: Corpus, focus: Focus) -> tuple[Array, Array]:
    """BM25 of each passage and each sentence, with an entity counted as one more term."""
    passages = np.zeros(len(corpus), np.float32)
    sentences = np.zeros(len(corpus.sentence.rows), np.float32)
    lengths = corpus.length.rows
    average = max(float(lengths.mean()), 1.0)
    found = [corpus.term_sentence.rows[corpus.term.rows == term] for term in focus.terms]
    for holders in sorted(filter(len, found), key=len)[:MOST_TERMS]:
        rows, counts = np.unique(corpus.sentence_passage.rows[holders], return_counts=True)
        weight = KEYWORDS * _rarity(len(rows), len(corpus))
        damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * lengths[rows] / average)
        passages[rows] += weight * counts * (SATURATION + 1) / (counts + damping)
        sentences[holders] += weight
    for topic in focus.topics:
        weight = KEYWORDS * topic.weight * _rarity(topic.mentions, len(corpus))
        passages[corpus.passages_of(topic.seqs)] += weight
    return passages, sentences


def _rarity(holders: int, total: int) -> float:
    # A memory of five messages says little about which words are rare, hence the floor.
    return math.log(1 + max(total, 200) / (holders + 0.5))


def _surroundings(corpus: Corpus, scores: Array) -> Array:
    """People keep to a subject for a while, and name it only once."""
    own = np.append(np.maximum(scores, 0), np.float32(0))  # the last is for "no such passage"
    nearby = np.zeros_like(scores)
    for step in (corpus.before.rows, corpus.after.rows):
        nearby += own[step] + np.append(own[step], np.float32(0))[step] / 2
    best = np.zeros_like(scores)
    np.maximum.at(best, corpus.conversation.rows, own[:-1])
    asked = np.append(own[:-1] * (corpus.asking.rows > 0), np.float32(0))[corpus.before.rows]
    total: Array = NEARBY * nearby + REPLY * asked + CONVERSATION * best[corpus.conversation.rows]
    return total


def _speakers(corpus: Corpus, focus: Focus) -> Array:
    bonus = np.zeros(len(corpus.speakers), np.float32)
    bonus[[corpus.speakers[name] for name in focus.speakers]] = SPEAKER
    return bonus[corpus.speaker.rows]


def _dates(corpus: Corpus, focus: Focus) -> Array:
    """Said on the days asked about, or just after; or speaking of them."""
    day = corpus.day.rows
    spoken_of = corpus.passages_of(focus.dated)
    near, exact = spoken_of.copy(), spoken_of.copy()
    for first, last in focus.days:
        near |= (first.toordinal() - 1 <= day) & (day <= last.toordinal() + TOLD_WITHIN)
        exact |= (first.toordinal() <= day) & (day <= last.toordinal())
    bonus: Array = near * np.float32(DATE) + exact + spoken_of
    return bonus


def _worth(corpus: Corpus) -> Array:
    """How likely a passage is to be needed, whatever the turn."""
    age = (corpus.day.rows.max() - corpus.day.rows).astype(np.float32)
    worth: Array = (
        NEWS * np.log1p(corpus.news.rows)
        + CONTENT * np.log1p(np.minimum(corpus.length.rows, ENOUGH_TERMS))
        + np.float32(EVENT) * corpus.event.rows
        + ASKING * corpus.asking.rows
        + RECENCY / (1 + age / 30)
    )
    return worth
