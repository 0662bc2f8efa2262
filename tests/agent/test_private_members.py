import ast
from pathlib import Path

AGENT = Path(__file__).parents[2] / "agent"
OF_PYTHON = {"_asdict", "_exit", "_replace"}


def test_the_agent_uses_no_private_name_but_its_own():
    nodes = [
        node for path in AGENT.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    used = {node.attr for node in attributes} | {n.name for n in nodes if isinstance(n, ast.alias)}
    private = {name for name in used if name.startswith("_") and not name.endswith("__")}
    assert private - own - OF_PYTHON == set()
