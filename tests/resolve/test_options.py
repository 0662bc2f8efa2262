"""What each setting does to resolution."""

import pytest

from memory.resolve.names.levels import Level, Veto

# After the first: the same name, a typo, and a surname alone.
VARIANTS = "[Tamsin Okoro] rang. / [TAMSIN OKORO] rang. / [Tamisn Okoro] rang. / [Okoro] rang."
NICKNAME = "[Robert Quill] rang. / [Bob Quill] rang."


@pytest.mark.parametrize(
    ("strategy", "people"), [("none", 4), ("exact", 3), ("fuzzy", 2), ("composite", 1)]
)
def test_each_strategy_merges_more(chat, strategy, people):
    assert len(chat(VARIANTS, strategy=strategy).names()) == people


def test_the_semantic_strategy_compares_meanings(chat):
    messages = (
        "[Harlow Physicians|org] rang. / [Harlow Doctors|org] rang. / [Harlow Tyres|org] too."
    )
    thresholds = {"merge_threshold": 0.85, "review_threshold": 0.85, "embeddings": True}
    said = chat(messages, strategy="semantic", **thresholds)
    assert said.names("organization") == ["Harlow Physicians", "Harlow Tyres"]
    assert len(chat(messages, **thresholds).names("organization")) == 3


@pytest.mark.parametrize(
    ("settings", "action"),
    [
        ({}, "merged"),
        ({"merge_threshold": 0.95}, "review"),
        ({"merge_threshold": 0.95, "review_threshold": 0.95}, "created"),
        ({"types": {"person": {"merge_threshold": 0.95}}}, "review"),
        ({"types": {"place": {"merge_threshold": 0.95}}}, "merged"),
    ],
)
def test_thresholds_sort_a_score(chat, settings, action):
    assert chat(NICKNAME, **settings).last("Bob Quill").action == action


def test_a_decision_keeps_its_score_and_reason(chat):
    mention = chat(NICKNAME).last("Bob Quill")
    assert (mention.score, mention.reason) == (0.92, "a nickname or short form")


@pytest.mark.parametrize(("limit", "shown"), [(2, 2), (20, 4)])
def test_the_candidate_limit_bounds_a_look_up(chat, limit, shown):
    four = " / ".join(f"[Ilse {name}] rang." for name in ("Adair", "Okoro", "Quill", "Moreno"))
    said = chat(four, candidate_limit=limit).say("[Ilse] rang.", thread="other")
    [review] = said.memory.reviews()
    assert len(review.candidates) == shown


@pytest.mark.parametrize(("window", "who"), [(0, None), (2, None), (3, "Ilse"), (50, "Ilse")])
def test_the_context_window_bounds_a_pronoun(chat, window, who):
    said = chat("[Ilse] rang. / Rain again. / No milk. / She is late.", context_window=window)
    assert said.who("She") == who


def test_a_declared_alias_beats_any_score(chat):
    aliases = {"Robert Quill": ["Skipper"], "Bob Quill": ["Bobcat"]}
    said = chat(NICKNAME + " / [Skipper] rang.", aliases=aliases)
    assert said.who("Skipper") == "Robert Quill"
    assert said.last("Skipper").reason == Level.DECLARED.reason
    assert said.last("Bob Quill").reason.endswith(Veto.DECLARED.value)


def test_an_alias_of_two_names_identifies_neither(chat):
    aliases = {"Ilse Adair": ["Chief"], "Wren Oduya": ["Chief"]}
    said = chat("[Ilse Adair] rang. / [Wren Oduya] rang. / [Chief] rang.", aliases=aliases)
    [review] = said.memory.reviews()
    assert (review.mention.entity_id, review.reason) == (None, Level.AMBIGUOUS.reason)
    assert len(review.candidates) == 2


def test_with_resolution_off_mentions_are_stored_unresolved(chat):
    said = chat(NICKNAME, resolution=False)
    assert said.names() == []
    assert said.last("Bob Quill").action == "unresolved"
