"""ChatGPT's export, where a conversation is a tree with a branch for each edit."""

from collections.abc import Iterator
from typing import Any

from memory.files.readers.records import Item, Record, show, text_of
from memory.files.report import Skipped


def current_branch(conversation: dict[str, Any], where: str) -> list[Item]:
    """The messages on the path that ChatGPT shows."""
    try:
        return list(_items(conversation, where))
    except (AttributeError, KeyError, TypeError):
        title = show(conversation.get("title") or conversation.get("id"))
        problem = f"the conversation {title} is damaged. Export it from ChatGPT again."
        return [Skipped(where, problem, is_error=True)]


def _items(conversation: dict[str, Any], where: str) -> Iterator[Item]:
    title, at = conversation.get("title"), conversation.get("create_time")
    thread = conversation.get("conversation_id") or conversation.get("id") or title
    where = f"conversation {show(title)}" if title else where
    nodes = conversation["mapping"]
    shown = dict(_branch(nodes, conversation.get("current_node")))
    for key, said in shown.items():
        at, place = said.get("create_time") or at, f"{where}, message {show(key)}"
        content, role = said.get("content") or {}, said["author"]["role"]
        if (said.get("metadata") or {}).get("is_visually_hidden_from_conversation"):
            yield Skipped(place, "hidden in ChatGPT")
            continue
        if role == "assistant" and said.get("recipient") not in (None, "all"):
            role = "tool"
        text = text_of(content.get("parts") or content.get("text") or "")
        yield Record(place, text, at, thread, role=role, id=said.get("id") or key)
    for key, node in nodes.items():
        if key not in shown and node.get("message"):
            yield Skipped(f"{where}, message {show(key)}", "edited away or regenerated")


def _branch(nodes: dict[str, Any], last: str | None) -> list[tuple[str, dict[str, Any]]]:
    if last not in nodes:  # take the branch that was written to last
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [key for key in reversed(nodes) if key not in parents]
        last = max(
            leaves or nodes,
            key=lambda key: (nodes[key].get("message") or {}).get("create_time") or 0,
            default=None,
        )
    path: dict[str, Any] = {}
    while last in nodes and last not in path:
        path[last] = nodes[last].get("message")
        last = nodes[last].get("parent")
    return [(key, said) for key, said in reversed(path.items()) if said]
