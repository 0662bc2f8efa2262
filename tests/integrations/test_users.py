import asyncio
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from langchain.agents import create_agent

from memory import InputError
from memory.integrations import memory_tools
from tests.chat_server import Reply

TOLD = {"messages": ["My therapist is Dorrit Vance."]}
ASKED = {"messages": ["Who is my therapist?"]}


@dataclass
class Context:
    user_id: str | None = None
    account: int | None = None


def config(**options):
    return {"configurable": options}


def users_with_messages(memory):
    return [user for user in ("ana", "alice", "bob", "7") if memory.for_user(user).messages()]


def test_the_context_keeps_users_apart(app, memory, server):
    graph = app(context_schema=Context)
    graph.invoke(TOLD, context=Context("alice"))
    graph.invoke(ASKED, context={"user_id": "bob"})
    asyncio.run(graph.ainvoke(ASKED, context=Context("alice")))
    assert ["Dorrit" in request.system for request in server.requests] == [False, False, True]
    assert users_with_messages(memory) == ["alice", "bob"]


def test_tools_read_the_user_of_the_context(memory, server):
    memory.for_user("alice").add("My therapist is Dorrit Vance.")
    agent = create_agent(server.model(), memory_tools(memory, require_user=True))
    for user in ("alice", "bob"):
        server.script(Reply(tools=[("search_memory", {"query": "therapist"})]), "Done.")
        agent.invoke(ASKED, context=Context(user))
        assert ("Dorrit" in server.requests[-1].turns[-1][1]) == (user == "alice")
    with pytest.raises(InputError, match="names no user"):
        memory_tools(memory, require_user=True)[0].invoke({"name": "Dorrit"})


@pytest.mark.parametrize(
    ("options", "context", "user"),
    [
        ({"langgraph_auth_user": SimpleNamespace(identity="alice")}, None, "alice"),
        ({"langgraph_auth_user_id": "alice", "user_id": "alice"}, Context("alice"), "alice"),
        ({"langgraph_auth_user_id": "", "user_id": ""}, None, "ana"),
        ({"user_id": 7}, {"user_id": "7"}, "7"),
        ({"user_id": "bob"}, Context(), "bob"),
    ],
)
def test_sources_that_agree_name_the_user(app, memory, options, context, user):
    app().invoke(TOLD, config(**options), context=context)
    assert users_with_messages(memory) == [user]


@pytest.mark.parametrize(
    ("options", "context"),
    [
        ({"user_id": "bob"}, Context("alice")),
        ({"user_id": "bob", "langgraph_auth_user": {"identity": "alice"}}, None),
        ({"langgraph_auth_user_id": "alice"}, Context("bob")),
    ],
)
def test_sources_that_disagree_are_refused(app, memory, server, options, context):
    with pytest.raises(InputError, match="different users"):
        app().invoke(TOLD, config(**options), context=context)
    assert server.requests == [] and users_with_messages(memory) == []


def test_a_function_names_the_user_and_none_can_be_refused(app, memory):
    graph = app(user_from=lambda context, config: context.account, require_user=True)
    with pytest.raises(InputError, match="names no user"):
        graph.invoke(TOLD, context=Context("alice"))
    graph.invoke(TOLD, context=Context("alice", account=7))
    assert users_with_messages(memory) == ["7"]


def test_a_name_in_place_of_the_function_is_refused(app):
    with pytest.raises(InputError, match="must be a function"):
        app(user_from="alice")
