"""Imports run one way. Those inside functions count, and those only for type checking don't."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A part of `memory` imports only those on earlier lines.
LAYERS = """\
errors records
schema
settings lang
models
store extract
ledger
resolve recall
runtime
forget refine
files
entity_memory
__init__
evaluation integrations"""
LEVEL = {part: n for n, line in enumerate(LAYERS.split("\n")) for part in line.split()}


def imports_in(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child) if not isinstance(child, ast.expr) else ()


@cache
def graph():
    """What each module imports."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in ("memory", "agent", "prompts")
        for path in (ROOT / package).rglob("*.py")
    }
    return {
        module: {
            name if name in paths else name.rpartition(".")[0] or name
            for name in imports_in(ast.parse(path.read_bytes()))
        }
        for module, path in paths.items()
    }


def imports_of_memory():
    return [(a, b) for a, names in graph().items() if a.split(".")[0] == "memory" for b in names]


def part(module):
    return [*module.split("."), "__init__"][1]


def test_a_part_of_memory_imports_only_lower_ones():
    own = [(a, b) for a, b in imports_of_memory() if b.split(".")[0] == "memory"]
    assert {part(a) for a, _ in imports_of_memory()} <= LEVEL.keys()
    assert [(a, b) for a, b in own if part(a) != part(b) and LEVEL[part(b)] >= LEVEL[part(a)]] == []


def test_no_modules_import_each_other():
    assert set(TopologicalSorter(graph()).static_order()) >= graph().keys()


def test_memory_knows_no_agent_and_only_its_integrations_know_frameworks():
    tops = [(a, b.split(".")[0]) for a, b in imports_of_memory()]
    assert [(a, b) for a, b in tops if b in ("agent", "prompts")] == []
    users = {part(a) for a, b in tops if b.startswith(("langchain", "langgraph")) or b == "mcp"}
    assert users == {"integrations"}
