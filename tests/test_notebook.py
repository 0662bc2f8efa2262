"""The notebook is executed by a real kernel, and so inside a running event loop."""

import os
import subprocess
import sys
from importlib import util
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from tests.chat_server import ChatServer

NOTEBOOK = Path(__file__).parent.parent / "notebooks" / "tour.ipynb"


def read():
    return nbformat.read(NOTEBOOK, as_version=4)


def execute(folder, **variables):
    """What each code cell shows, by the cell's id."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env["PATH"]])
    env["IPYTHONDIR"] = str(folder)
    env["PYTHONPATH"] = str(NOTEBOOK.parent.parent)
    client = NotebookClient(read(), timeout=600, resources={"metadata": {"path": folder}})
    return {
        cell.id: "".join(out.get("text") or out.data.get("text/html", "") for out in cell.outputs)
        for cell in client.execute(env=env | variables).cells
        if cell.cell_type == "code"
    }


def test_it_is_valid_and_saved_without_outputs():
    notebook = read()
    nbformat.validate(notebook)
    assert [c.id for c in notebook.cells if c.get("outputs") or c.get("execution_count")] == []


def test_it_runs_with_no_key(tmp_path):
    shown = execute(tmp_path)
    assert "No language model" in shown["model"]
    assert "Tariq" not in shown["plain"]
    assert "Tariq Haddad" in shown["remembers"]
    assert "Quillon" in shown["async"]
    assert '>She <small style="opacity:.7">Imogen</small></mark>' in shown["mentions"]
    assert ">Brindle Corp</td>" in shown["store"]
    assert "Tariq Haddad" in shown["summary"]
    assert "Theo is allergic to peanuts" in shown["profile"] and "Portland" in shown["profile"]
    assert "you, home: Portland" in shown["email"] and "you, home: Ghent" not in shown["email"]
    before, after = shown["correction"].split("After the retraction")
    assert "you, home: Seattle" in before
    assert "you, home: Portland" in after and "Seattle" not in after
    assert "91,000" in shown["forget"] and shown["forget"].endswith("Forgotten.\n")
    assert "<iframe" in shown["graph"] and "Imogen" in shown["graph"]
    assert "Ilse Brandvold" in shown["review"] and "Ilse Marchetti" in shown["review"]
    assert "rang" in shown["confirm"] and "review: 0" in shown["confirm"]
    assert "rang" not in shown["undo"] and "review: 1" in shown["undo"]
    assert "Imogen" in shown["yours"]


def test_it_uses_a_key_from_colabs_secrets_and_a_url_from_the_environment(tmp_path):
    colab = tmp_path / "google" / "colab"
    colab.mkdir(parents=True)
    (colab / "userdata.py").write_text("get = {'OPENAI_API_KEY': 'from-secrets'}.__getitem__")

    def answer(request):
        return "It is Tariq." if "Tariq" in str(request.messages) else "I don't know."

    with ChatServer(answer) as server:
        shown = execute(tmp_path, OPENAI_BASE_URL=server.url)
    assert "I don't know." in shown["plain"]
    assert "It is Tariq." in shown["remembers"]
    assert {each.headers["authorization"] for each in server.requests} == {"Bearer from-secrets"}
    assert "from-secrets" not in str(shown)


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Runs the install cell where the package is absent, and returns what pip was asked for."""
    asked = []

    def pip(command, **_):
        asked.append(command[-1])
        return SimpleNamespace(returncode=int("broken" in command[-1]), stderr="No such file")

    def run(source=""):
        [cell] = [cell for cell in read().cells if cell.id == "install"]
        exec(cell.source.replace('SOURCE = ""', f"SOURCE = {source!r}"), {})
        return asked.pop()

    monkeypatch.setattr(subprocess, "run", pip)
    monkeypatch.setattr(util, "find_spec", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return run


def test_the_install_cell_takes_the_source_that_is_set(install):
    assert install("git+file:///a/checkout") == "git+file:///a/checkout"


def test_the_install_cell_finds_a_wheel_or_its_own_checkout(install, tmp_path, monkeypatch):
    wheel = tmp_path / "entity_memory-0.1.0-py3-none-any.whl"
    wheel.touch()
    assert Path(install()).samefile(wheel)
    monkeypatch.chdir(NOTEBOOK.parent)
    assert Path(install()).samefile(NOTEBOOK.parent.parent)


def test_the_install_cell_says_what_went_wrong(install):
    with pytest.raises(RuntimeError, match="Set SOURCE"):
        install()
    with pytest.raises(RuntimeError, match=r"could not install broken\.whl:\nNo such file"):
        install("broken.whl")
