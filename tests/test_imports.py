"""Imports run one way, and the agent keeps to what the library offers."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]


def nodes(package):
    for path in (ROOT / package).rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        yield from ((path.relative_to(ROOT), node) for node in ast.walk(tree))


def imports(package):
    for path, node in nodes(package):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((path, module + alias.name) for alias in node.names)


def test_the_library_imports_no_agent_and_frameworks_only_in_its_integrations():
    for path, name in imports("memory"):
        top = name.partition(".")[0]
        assert top not in ("agent", "prompts"), path
        if top == "mcp" or top.startswith(("langchain", "langgraph")):
            assert path.parts[1] == "integrations", path


def test_the_agent_uses_no_private_member_of_the_library():
    assert [
        name for _, name in imports("agent") if name.startswith("memory") and "._" in name
    ] == []
    attributes = [(path, node) for path, node in nodes("agent") if isinstance(node, ast.Attribute)]
    own = {node.attr for _, node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for _, node in nodes("agent") if isinstance(node, ast.FunctionDef)}
    for path, node in attributes:
        if node.attr.startswith("_") and not node.attr.endswith("__"):
            assert node.attr in own | {"_asdict", "_exit", "_replace"}, f"{path}:{node.lineno}"
