from datetime import datetime

import pytest

from agent.scripts.script import read_script
from memory import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "s.yaml"
        path.write_bytes(text.encode(encoding))
        return read_script(path)

    return read


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("step:\n- say: Hi", 1, "no key 'step'. Did you mean steps?"),
        ("title: Hi", 1, "needs the key 'steps'"),
        ("- say: Hi", 1, 'must hold "key: value" lines'),
        ("steps:\n- say: Hi\n  replay: Noted", 3, "Did you mean reply?"),
        ("steps:\n- say: Hi\n  reply: {contains: a}", 3, "Choose from has, lacks, matches"),
        ("steps:\n- entities: {persons: []}", 2, "Did you mean person?"),
        ("steps:\n- say: Hi\n- restart", 1, "could never fail"),
        ("steps:\n- say: Hi\n  reply:", 3, "reply is empty"),
        ("steps:\n- say: Hi\n  reply: {}", 3, "expects nothing"),
        ("steps:\n- say: Hi\n  reply: {has: []}", 3, "checks nothing"),
        ("steps:\n- say: Hi\n  reply: {lacks: [[]]}", 3, "checks nothing"),
        ("steps:\n- claims: {me: {hom: []}}", 2, "neither a role nor one of"),
        ("steps:\n- claims: {me: {}}", 2, "expects nothing"),
        ("steps:\n- forget: {a: b}", 2, "forget must be text"),
        ("steps:\n- about: {Noor: {}}", 2, "expects nothing"),
        ("steps:\n- say: Hi\n- reply: Noted", 3, "a step that has say"),
        ("steps:\n- say: Hi\n  say: Ho", 3, "say is given twice"),
        ("steps:\n- say: Hi\n  forget: Noor", 3, "does one thing"),
        ("steps:\n- Hello there", 2, "Write say: before a message"),
        ("steps:\n- restart: no", 2, "takes no value"),
        ("steps:\n- merge: Noor", 2, "merge: [KEEP, OTHER]"),
        ("steps:\n- at: 03/04/2026", 2, "must look like 2026-03-12"),
        ("steps:\n- at: 2026-02-30", 2, "must look like 2026-03-12"),
        ("steps:\n- at: 12 March", 2, "must look like 2026-03-12"),
        ("steps:\n- after: 3", 2, '"3 days"'),
        ("steps:\n- {at: 2026-03-01, after: 1 day}", 2, "Keep one"),
        ("steps:\n- say: Hi\n  reply: {matches: '('}", 3, "not a regular expression"),
        ("steps:\n- say: Note: buy milk", 2, "Put quotes around"),
        ("steps:\n- say: She is in room #4", 2, "would drop the text"),
        ("steps:\n- say: !important news", 2, "as a tag"),
        ("steps:\n- say: Hi\n  reply:\n  - People: Noor", 4, "must be text"),
        ('steps:\n- say: "Hi\n- say: Ho\n', 4, "quoted scalar from line 2"),
        ("steps:\n\t- say: Hi", 2, "not tabs"),
        ("steps: &loop\n- *loop", 1, "recursive"),
        ("settings: &loop\n  types: *loop\nsteps: []", 1, "recursive"),
        ("steps: []\n---\nsteps: []", 2, "a single document"),
        ("history: lots\nsteps: [reviews: []]", 1, "whole number"),
        ("settings:\n  dayfirst: true\nsteps: []", 2, "Did you mean day_first?"),
        ("settings: {day_first: maybe}\nsteps: []", 1, "true or false"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, line, told):
    with pytest.raises(InputError) as raised:
        read(text)
    assert f"s.yaml:{line}: " in str(raised.value) and told in str(raised.value)


def test_a_control_character_is_named(read):
    with pytest.raises(InputError, match=r"s\.yaml is not YAML.*#x0007"):
        read("steps:\n- say: a\x07")


@pytest.mark.parametrize("word", ["no", "Yes", "null", "007", "1.10", "9:30", "2026-03-12", "~"])
def test_words_stay_as_typed(read, word):
    [step] = read(f"steps:\n- say: {word}  # a comment\n  reply: {word}").steps
    assert step.say == word
    assert step.expectations[0].compare([f"It is {word}"]) == []
    assert step.expectations[0].compare(["False True None 7 1.1 570"])


def test_settings_get_their_own_kinds_of_value(read):
    given = "{country: NO, day_first: True, merge_threshold: 0.95, aliases: {Bond: [007, 7]}}"
    settings = read(f"settings: {given}\nsteps: [reviews: []]").settings
    assert (settings.country, settings.day_first, settings.merge_threshold) == ("NO", True, 0.95)
    assert settings.aliases == {"Bond": ["007", "7"]}


def test_the_clock_thread_and_user_hold_until_they_are_set_again(read):
    steps = read(
        "steps:\n- {at: 2026-03-12 9:30, thread: a, user: bo}\n- after: 36 hours\n- reviews: []"
    ).steps
    assert (steps[2].at, steps[2].thread, steps[2].user) == (
        datetime(2026, 3, 13, 21, 30),
        "a",
        "bo",
    )


@pytest.mark.parametrize(
    "written", ["2026/03/12 9:30", "12 Mar 2026 09:30", "March 12, 2026 9:30am"]
)
def test_the_clock_takes_any_date_that_has_one_reading(read, written):
    [step] = read(f"steps:\n- at: {written}\n  reviews: []").steps
    assert step.at == datetime(2026, 3, 12, 9, 30)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    [step] = read("steps:\r\n- say: Zoë rang. \r\n  reply: Noted\r\n", encoding).steps
    assert step.say == "Zoë rang."


def test_a_script_copied_from_a_web_page_reads_the_same(read):
    [step] = read("```yaml\nsteps:\n- say:\xa0Hi\xa0there\n\xa0\xa0reply: Noted\n```\n").steps
    assert (step.say, step.source.line) == ("Hi there", 3)
