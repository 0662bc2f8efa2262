import re
from datetime import datetime

import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool

from memory import EntityMemory, Settings
from memory.integrations import memory_tools
from memory.recall.summary.budget import count_tokens
from tests.labelled import talking

AT = datetime(2026, 3, 12, 9)


@pytest.fixture(scope="module")
def known():
    with EntityMemory(":memory:", "ana") as memory:
        memory.add("Noor works at Halvex.", AT)
        memory.add("Noor no longer works at Halvex.", datetime(2026, 3, 13))
        memory.add("Noor works at Quillon.", datetime(2026, 3, 14))
        memory.add("My boss is Imogen Achterberg.", AT)
        memory.add("I fly to Osaka on March 20th.", AT)
        memory.add("I adopted a greyhound.", AT, thread="group", speaker="Tariq")
        yield memory


def call(memory, tool, config=None, **arguments):
    return {own.name: own for own in memory_tools(memory)}[tool].invoke(arguments, config)


def line_with(text, words):
    [line] = [line for line in text.splitlines() if words in line]
    return line


def test_a_look_up_marks_former_facts(known):
    result = call(known, "look_up_entity", name="noor")
    assert "no longer true since 2026-03-13" in line_with(result, "Noor works at Halvex")
    assert "no longer" not in line_with(result, "works at Quillon")
    assert {"- Noor, employer: Quillon", "- Noor, employer: Halvex (former)"} <= {
        *result.split("\n")
    }


def test_a_look_up_gives_what_was_stated_of_the_user_and_of_the_unnamed(memory):
    memory.state("me", "allergy", "peanuts")
    memory.add("My mom lives in Tartu.")
    assert "- The user, allergy: peanuts" in call(memory, "look_up_entity", name="me")
    assert "- My mom, home: Tartu" in call(memory, "look_up_entity", name="my mom")


def test_a_look_up_takes_a_role(known):
    assert "About Imogen Achterberg (person" in call(known, "look_up_entity", name="my boss")


@pytest.mark.parametrize(
    ("type", "name"), [("People", "Noor"), ("cities", "Osaka"), ("companies", "Halvex")]
)
def test_a_type_is_listed_under_its_everyday_names(known, type, name):
    assert f"- {name}" in call(known, "list_entities", type=type).splitlines()


def test_search_says_who_spoke(known):
    best = call(known, "search_memory", query="new dog").splitlines()[3]
    assert best == '- Tariq said on 2026-03-12: "I adopted a greyhound."'


def test_pasted_words_come_with_their_author():
    with talking() as talk:
        talk.say("> <Marit> wrote this.\\n⟦I breed alpacas.⟧ / by Marit / > I shear alpacas.")
        result = call(talk.memory, "search_memory", query="alpacas")
    assert line_with(result, "breed").endswith("(the words of Marit)")
    assert line_with(result, "shear").endswith('"I shear alpacas."')


def test_a_secret_is_shown_only_to_a_search_for_it(memory):
    memory.add("Noor says the door code is 482193.")
    assert "door code is [secret]" in call(memory, "look_up_entity", name="Noor")
    assert "door code is [secret]" in call(memory, "search_memory", query="Noor")
    assert "482193" in call(memory, "search_memory", query="door code")


def test_a_range_of_dates_lists_only_what_falls_in_it(known):
    assert "Osaka" in call(known, "list_dates", first="2026-03-16", last="2026-03-22")
    assert "Osaka" not in call(known, "list_dates", first="2026-03-23", last="2026-03-29")


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("look_up_entity", {"name": "Zebulon"}, "Nothing is known"),
        ("look_up_entity", {"name": " "}, "Nothing is known"),
        ("look_up_entity", {"name": "x" * 300_000}, "Nothing is known"),
        ("look_up_entity", {}, "name"),
        ("list_entities", {"type": "planet"}, "Types in use: date, organization"),
        ("search_memory", {"query": ""}, "keywords"),
        ("list_dates", {"first": "soon", "last": "later"}, "YYYY-MM-DD"),
    ],
    ids=range(7),
)
def test_a_bad_argument_gets_a_hint_and_no_error(known, tool, arguments, hint):
    assert hint in call(known, tool, **arguments)


def test_tools_change_nothing_and_show_another_user_nothing(known):
    before = known.stats(), known.snapshot()
    calls = {
        "look_up_entity": {"name": "Osaka"},
        "list_entities": {"type": "place"},
        "search_memory": {"query": "Is Zebulon flying with me?"},
        "list_dates": {"first": "2026-01-01", "last": "2026-12-31"},
    }
    for tool, arguments in calls.items():
        assert re.search("fly to Osaka|- Osaka", call(known, tool, **arguments))
        other = call(known, tool, {"configurable": {"user_id": "bo"}}, **arguments)
        assert not re.search("fly to Osaka|- Osaka", other)
    assert (known.stats(), known.snapshot()) == before


def test_the_model_has_no_argument_for_a_user(known):
    schemas = [convert_to_openai_tool(tool)["function"] for tool in memory_tools(known)]
    arguments = {name for schema in schemas for name in schema["parameters"]["properties"]}
    assert arguments == {"name", "type", "query", "first", "last", "skip"}


def test_a_long_list_comes_in_pages():
    names = [f"Freighter number {number} of the northern line" for number in range(150)]
    settings = Settings(strategy="exact", types={"ship": {"names": ["Argo"]}})
    with EntityMemory(":memory:", "ana", settings) as memory:
        for name in names:
            memory.add_entity(name, "ship")
        first = call(memory, "list_entities", type="ships")
        skip = int(re.search(r"skip=(\d+)", first)[1])
        second = call(memory, "list_entities", type="ships", skip=skip)
    assert count_tokens(first) <= 1000
    assert "cut" not in second
    assert re.findall("(?m)^- (.*)", first + second) == names
