import json
import re
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import InputError
from memory.files.readers import FORMATS
from tests.files.samples import left_out, said, zipped

TABLE = 'at,thread,speaker,text\n2026-03-02 09:00,home,Bo,"Hi, ""you""\nagain"\n,,,ok\n'
OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hi"},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "42"},
    {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "ok"}]},
]


def texts(rows):
    return [row.text for row in rows]


def node(parent, role, text, seconds, **more):
    said = {"author": {"role": role}, "content": {"parts": [text]}, "create_time": seconds}
    return {"parent": parent, "message": {**said, **more}}


def conversation(current="d"):
    hidden = {"is_visually_hidden_from_conversation": True}
    mapping = {
        "root": {"parent": None, "message": None},
        "d": node("b", "user", "To Ghent", 1772442030),
        "h": node("root", "user", "Custom instructions", None, metadata=hidden),
        "a": node("h", "user", "Plan a trip", 1772442000),
        "b": node("a", "assistant", "Where to?", 1772442010),
        "c": node("b", "user", "To Gent", 1772442020),
    }
    return {"id": "trip", "title": "Trip", "current_node": current, "mapping": mapping}


def test_text_has_a_message_a_line(read):
    rows = read("a.txt", 'Hi, there\n\n  Me: "quoted\nok')
    assert [(row.text, row.where[-6:], row.at) for row in rows] == [
        ("Hi, there", "line 1", None),
        ('Me: "quoted', "line 3", None),
        ("ok", "line 4", None),
    ]


def test_a_transcript_keeps_the_users_side(read):
    assert texts(read("a.txt", "User: Hi\nAssistant: Try\nGhent\nUser: ok\n")) == ["Hi", "ok"]


def test_json_lines_keep_their_fields(read):
    line = '{"text": "Hi", "at": "2026-03-02T09:00Z", "thread": 7, "speaker": "Bo", "id": "m-1"}'
    (row,) = read("a.jsonl", f'\n{line}\n{{"role": "assistant", "text": "no"}}')
    assert (row.text, row.thread, row.speaker, row.id) == ("Hi", "7", "Bo", "m-1")
    assert (row.at, row.where[-6:]) == (datetime(2026, 3, 2, 9, tzinfo=UTC), "line 2")


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace(",", ";").replace("Hi;", "Hi,"),
        TABLE.replace(",", "\t").replace("Hi\t", "Hi,"),
        "My notes\n\n" + TABLE + ",,,\n",
        f"```csv\n{TABLE}```\n",
        TABLE.replace("at,thread,speaker,text", "Created At, Conversation ID, Author, Message"),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_as_people_save_it(read, name, table):
    assert [(row.text, row.at, row.thread, row.speaker) for row in read(name, table)] == [
        ('Hi, "you"\nagain', datetime(2026, 3, 2, 9), "home", "Bo"),
        ("ok", None, None, None),
    ]


def test_a_speaker_called_claude_is_a_person_unless_set_against_a_user(read):
    assert texts(read("a.csv", "speaker,text\nBo,Hi\nClaude,Salut")) == ["Hi", "Salut"]
    assert texts(read("a.csv", "speaker,text\nuser,Hi\nClaude,Salut")) == ["Hi"]


@pytest.mark.parametrize(
    "content",
    [
        OPENAI,
        {"model": "any", "messages": OPENAI},
        json.dumps(OPENAI, indent=2),
        "\n".join(json.dumps({"messages": part}) for part in (OPENAI[:2], OPENAI[2:])),
    ],
)
def test_a_message_list_keeps_the_users_words(read, content):
    assert texts(read("a.json", content)) == ["Hi", "ok"]


def test_chatgpt_follows_the_current_branch_and_keeps_times(read):
    assert [(row.text, row.at, row.thread) for row in read("a.json", [conversation()])] == [
        ("Plan a trip", datetime(2026, 3, 2, 9, 0, 0, tzinfo=UTC), "trip"),
        ("To Ghent", datetime(2026, 3, 2, 9, 0, 30, tzinfo=UTC), "trip"),
    ]
    assert texts(read("a.json", [conversation("c")])) == ["Plan a trip", "To Gent"]
    assert texts(read("a.json", [conversation(None)])) == ["Plan a trip", "To Ghent"]


def test_chatgpts_zip_is_read_unpacked(read):
    packed = zipped({"conversations.json": [conversation()], "user.json": {}, "file-1.txt": "No"})
    assert texts(read("export.zip", packed)) == ["Plan a trip", "To Ghent"]
    with pytest.raises(InputError, match="can't be unpacked"):
        read("export.zip", packed[:-30])


def test_a_zip_inside_a_zip_is_read(read):
    inner = zipped({"conversations-000.json": [conversation()]})
    outer = zipped({"User Online Activity/Conversations.zip": inner, "report.html": "<html>"})
    assert texts(read("export.zip", outer)) == ["Plan a trip", "To Ghent"]


def test_chatgpts_replies_are_kept_and_the_rest_is_accounted_for(reading):
    trip = conversation("e")
    trip["mapping"]["e"] = node("d", "assistant", "search('Ghent')", 1772442040, recipient="web")
    found = reading("a.json", [trip])
    assert said(found) == [(None, "Plan a trip"), ("reply", "Where to?"), (None, "To Ghent")]
    assert left_out(found) == [
        ("message 'h'", "hidden in ChatGPT"),
        ("message 'e'", "a system or tool message"),
        ("message 'c'", "edited away or regenerated"),
    ]


def test_claudes_export_keeps_both_sides(reading):
    turns = [
        {"uuid": "m-1", "sender": "human", "text": "Hi", "created_at": "2026-03-02T09:00:00Z"},
        {"uuid": "m-2", "sender": "assistant", "text": "Hello"},
    ]
    found = reading("a.json", [{"uuid": "c-1", "name": "Greeting", "chat_messages": turns}])
    assert (said(found), found.formats) == ([(None, "Hi"), ("reply", "Hello")], {"claude": 1})
    assert {row.thread for row in found.rows} == {"c-1"}


@pytest.mark.parametrize(
    "content",
    [
        '// mine\n[\n  {"text": "a"}, // first\n  {"text": "b",},\n]',
        '{\n  "text": "a"\n}\n{\n  "text": "b"\n}',
        '{"text": "a"},\n# a remark\n{"text": "b"},',
    ],
)
def test_json_as_people_and_tools_leave_it(read, content):
    assert texts(read("a.json", content)) == ["a", "b"]


@pytest.mark.parametrize(
    "notes",
    [
        "Call Odile.\nBook Ghent.\nTo pack:\ntext, date\nPay Bo.",
        "Call Odile.\nBook Ghent.\nnote, id\nPay Bo, twice.\nRest.",
    ],
)
def test_a_line_of_notes_is_not_taken_for_a_header(read, notes):
    assert texts(read("a.txt", notes)) == notes.split("\n")


def test_the_lines_above_a_header_are_accounted_for(reading):
    found = reading("a.csv", "My notes\n\n" + TABLE)
    assert left_out(found) == [("line 1", "a line above the table's header")]


def test_the_format_can_be_named(read):
    assert texts(read("a.json", "{not json", format="text")) == ["{not json"]
    with pytest.raises(InputError, match="Choose from text, jsonl"):
        read("a.txt", "Hi", format="xml")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "b"\n{"text": "c"}', "line 2: .* not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n\n{"words": "b"}', "line 3: there is no text"),
        ("a.jsonl", '{"text": 5}', "line 1: 5 is not text"),
        ("a.jsonl", '{"text": "a", "role": "boss"}', "line 1: the role 'boss'"),
        ("a.jsonl", '{"format": "entity-memory", "version": 1}', "line 1: .* import"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: .* that it is whole"),
        ("a.json", "[" * 100_000, "line 1: .*nested too deeply"),
        ("a.json", [{"title": "Trip", "mapping": {"a": 1}}], "item 1: .*'Trip' is damaged"),
        ("a.json", [{"mapping": {"a": node(None, "usr", "Hi", 0)}}], "item 1.* role 'usr'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d', "line 4: .* 3 cells"),
        ("a.csv", 'id,text\n1,"open\n2,b', "line 2: the quotes"),
        ("a.csv", "when,what\n1,2", "line 1: no column is named text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_row_is_named_by_its_place(reading, name, content, problem):
    try:
        [told] = [f"{one.where}: {one.reason}" for one in reading(name, content).skipped]
    except InputError as error:  # nothing else could be read
        told = str(error)
    assert re.search(f"{name}, {problem}", told)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": [\n{"text": 5}\n{"text": "c"}'),
        ("a.csv", 'at,text\n,a\nsoon,b\n,"open\n,c'),
    ],
)
def test_bad_rows_do_not_refuse_the_rest(reading, name, content):
    found = reading(name, content)
    assert texts(found.rows) == ["a", "c"]
    assert [one.is_error for one in found.skipped] == [True, True]


KEYS = st.sampled_from(
    [
        "text",
        "role",
        "at",
        "id",
        "messages",
        "mapping",
        "message",
        "parts",
        "data",
        "thread",
        "author",
    ]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.just("user"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
FILES = st.binary() | VALUES.map(json.dumps) | st.text(',;"\n\t\0a1').map("at,text\n".__add__)


@settings(max_examples=300, derandomize=True, suppress_health_check=list(HealthCheck))
@given(FILES, st.sampled_from([None, *FORMATS]))
def test_any_file_gives_messages_or_an_error_that_names_it(read, content, format):
    try:
        rows = read("some.dat", content, format=format)
    except InputError as error:
        assert "some.dat" in str(error)
    else:
        assert all(row.text.strip() for row in rows)
        assert len({row.id for row in rows}) == len(rows)
