import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest
from click.testing import CliRunner

from agent.cli import main
from agent.cli.operations import OPERATIONS
from agent.retries import RETRIES
from memory import EntityMemory
from tests.chat_server import PATIENCE, Reply


def run(*arguments, input=None, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def data(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def people():
    return [entity["name"] for entity in data("entities", "people")]


@pytest.fixture
def tell(tmp_path):
    def add(*texts, **options):
        with EntityMemory(tmp_path / "home" / "memory.db", "default") as memory:
            return [memory.add(text, **options) for text in texts]

    return add


def test_piped_chat_is_the_default_and_finishes_its_work():
    result = run(input="I met Liesel.\n\n/usr/bin is full.\n")
    assert result.stdout == "Noted.\nNoted.\n"
    assert "No language model is in use" in result.stderr and "OPENAI_API_KEY" in result.stderr
    assert (data("stats")["messages"], data("stats")["pending"]) == (2, 0)
    assert "Liesel" in run("chat", "--history", 0, input="Who have I told you about?").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_piped_files_as_windows_saves_them(encoding):
    run(input="I met Zoë.\r\nHello.\r\n".encode(encoding))
    assert [m["text"] for m in data("messages") if m["role"] == "user"] == ["I met Zoë.", "Hello."]


def test_piped_chat_goes_on_after_a_failure(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script(*[Reply(status=429)] * (RETRIES + 1), "Hello \x1b[2J[bold]there.")
    result = run("--model", "tiny", input="I met Liesel.\nHi.\n", code=3)
    assert result.stdout == "Hello \ufffd[2J[bold]there.\n"
    assert result.stderr.count("Error:") == 1 and "Model: tiny" in result.stderr
    assert people() == ["Liesel"]


def test_context_is_exactly_what_the_model_was_given(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script("Noted.", Reply(tools=[("search_memory", {"query": "Liesel"})]))
    lines = run("--json", input="I met Liesel.\nWho?\n/context\n").stdout.splitlines()
    shown = [(part["role"], part["text"]) for part in json.loads(lines[2])]
    request = server.requests[-1]
    call = ("assistant", 'search_memory({"query": "Liesel"})')
    assert shown == [("system", request.system), *request.turns[:3], call, request.turns[4]]


def test_options_stand_before_or_after_the_subcommand(tmp_path):
    db = tmp_path / "other.db"
    run("--db", db, "declare", "person", "Ada", "Quill", "--alias", "AQ", "--user", "bo")
    assert data("--user", "bo", "show", "aq", "--db", db)[0]["entity"]["name"] == "Ada Quill"
    assert data("--db", db, "entities") == []


def test_threads():
    run(input="/thread trip\nHello.\n/quit\nUnread.\n")
    assert data("thread")["threads"] == ["trip"]
    assert len(data("messages", "--thread", "trip")) == 2


def test_show_parts_current_from_former_facts(tell):
    tell("Noor works at Halvex.", "Noor has left Halvex and now works at Quillon.")
    current, former = run("show", "noor").stdout.split("Current")[1].split("Former")
    assert "works at Quillon" in current and "Noor works at Halvex." in former


def test_ask_search_and_timeline(tell):
    [id] = tell("I saw Odile in Ghent yesterday.", at=datetime(2024, 5, 15))
    assert data("ask", "Where did I see Odile?")["message_ids"] == [id]
    assert not data("ask", "Where does Dorrit live?", code=1)["known"]
    assert data("search", "Odile")[0]["message_id"] == id
    assert data("timeline")[0]["days"] == ["2024-05-14", "2024-05-14"]
    assert "2024-05-14" in run("timeline").stdout
    assert data("timeline", "2025-01-01") == []


def test_decisions_and_undo(tell):
    tell("Wren Adair is a pilot.", "Wren Oduya keeps bees.")
    assert "could be" in run("merge", "Wren", "Wren Oduya", code=2).stderr
    run(input="/merge Wren Adair Wren Oduya\n")
    assert len(people()) == 1
    assert data("undo") == {"undone": "merge"}
    run("rename", "Wren Adair", "Wren O'Dair")
    assert people() == ["Wren O'Dair", "Wren Oduya"]
    run("retype", data("entities")[1]["id"][:8], "organization")
    run("rebuild")
    assert people() == ["Wren O'Dair"]


def test_split_takes_the_numbers_that_why_lists(tell):
    tell("Tamsin Okoro is a pilot.", "Tamsin keeps bees.")
    assert [mention["text"] for mention in data("why", "Tamsin Okoro")][1] == "Tamsin"
    assert "Tamsin → Tamsin Okoro" in run("why").stdout
    run("split", "Tamsin Okoro", 3, code=2)
    run("split", "Tamsin", "Okoro", 2)
    assert people() == ["Tamsin Okoro", "Tamsin"]


def test_review(tell):
    tell("Ilse Brandvold is my landlady.", "Ilse Marchetti is my vet.", at=datetime(2026, 3, 12))
    tell("Ilse rang.", thread="new", at=datetime(2026, 3, 13))
    assert "1. Is Ilse the same as" in run("review").stdout
    assert "Say which" in run("confirm", 1, code=2).stderr
    run("confirm", 1, "Ilse Marchetti")
    assert "Ilse rang." in run("show", "Ilse Marchetti").stdout
    run("undo")
    run("reject", data("review")[0]["id"])
    assert data("review") == []


def test_forget_needs_a_yes(tell):
    _, oboe = tell("Yevgenia is my tenant. It rains.", "Casimir plays oboe.")
    refused = run("forget", "Yevgenia", input="y\n", code=2)
    assert "Yevgenia is my tenant." in refused.stderr and "--yes" in refused.stderr
    assert data("forget", "Yevgenia", "--dry-run")["sentences"] == ["Yevgenia is my tenant."]
    assert people() == ["Yevgenia", "Casimir"]
    run("forget", "Yevgenia", "--yes")
    assert people() == ["Casimir"]
    run("forget", "--message", oboe[:8], "--yes")
    assert [message["text"].strip() for message in data("messages")] == ["It rains."]
    run("forget", "--everything", "--yes")
    assert data("stats")["messages"] == 0


def test_a_message_that_erases_nothing_says_so():
    assert "nothing was erased" in run(input="Forget Yevgenia, she is gone.").stderr
    assert "nothing was erased" not in run(input="Don't forget Yevgenia's birthday.").stderr


def test_forget_lists_likely_matches_and_can_leave_them(tell):
    tell("My tenant is Imogen Thackeray.", "Write to ithackeray@example.com about it.")
    shown = run("forget", "Imogen", "--dry-run").stdout
    assert "- My tenant is" in shown and "1. Write to ithackeray" in shown
    assert "Kept, as likely matches" in run("forget", "Imogen", "--yes", "--sure-only").stdout
    assert [m["text"] for m in data("messages")] == ["Write to ithackeray@example.com about it."]


def test_forget_a_topic(tell):
    tell("It rains. My salary is 91,000.")
    assert "--about" in run("forget", "my salary", code=2).stderr
    assert "--yes" in run("forget", "--about", "my salary", code=2).stderr
    assert data("forget", "--about", "my salary", "-y")["sentences"] == ["My salary is 91,000."]
    assert [message["text"].strip() for message in data("messages")] == ["It rains."]


def test_edit(tell):
    [id] = tell("My sister is Noor.")
    run("edit", id[:8], "My sister is Nora.")
    assert people() == ["Nora"]
    assert data("edit", "last", "My sister is Imogen.")["id"] == id
    assert people() == ["Imogen"]


def held(*name):
    return [(c["label"] or c["attribute"], c["value"]) for c in data("claims", *name)]


def test_state_retract_and_undo(tell):
    tell("I live in Portland.")
    assert run("state", "my", "home", "Bend").stdout.splitlines() == [
        "Stated your home: Bend",
        "No longer your home: Portland",
    ]
    assert held("me") == [("home", "Bend")]
    assert "your former home: Portland" in run("claims", "--all").stdout
    assert "Again your home: Portland" in run("retract", "my home").stdout
    run("undo")
    run("retract", data("claims")[0]["id"])
    assert held() == [("home", "Portland")]


def test_state_takes_roles_and_names_of_several_words():
    run(input="/state me sister Wren Adair\n/state my sister job piano teacher\n")
    run("state", "me", "role", "Noor", "--label", "climbing buddy")
    assert held("me") == [("sister", "Wren Adair"), ("climbing buddy", "Noor")]
    assert ("job", "piano teacher") in held("Wren Adair")
    assert "could be" in run("retract", "Wren", code=2).stderr


def test_show_me_and_why_give_a_claims_sources(tell):
    tell("It rains. I live in Portland.", at=datetime(2026, 3, 12))
    run("state", "me", "name", "Dana Ruiz")
    run("state", "me", "home", "Bend")
    shown = run("show", "me").stdout
    assert shown.startswith("Dana Ruiz") and shown == run("show", "dana").stdout
    assert '2026-03-12 "I live in Portland."' in shown and "stated by you" in shown
    why = data("why", "my former home")
    assert why["claim"]["value"] == "Portland"
    assert [(s["stance"], s["text"]) for s in why["sources"]] == [
        ("holds", "I live in Portland."),
        ("ends", ""),
    ]
    assert "read from your words" in run("why", why["claim"]["id"]).stdout
    assert "--everything" in run("forget", "Dana", code=2).stderr


def test_search_says_who_spoke(tell):
    tell("I breed alpacas.", speaker="Marit")
    assert "Marit: I breed alpacas." in run("search", "alpacas").stdout


def test_dismiss_keeps_the_text(tell):
    tell("I met Liesel.")
    run("dismiss", "Liesel")
    assert people() == [] and data("messages")[0]["text"] == "I met Liesel."


def test_the_timeline_takes_days_in_words(tell):
    today = date.today()
    for name, day in [("Odile", today + timedelta(7)), ("Oskar", date(2021, 5, 14))]:
        tell(
            f"The lunch with {name} is on {day:%B} {day.day}, {day.year}.", at=datetime(2020, 1, 1)
        )
    for when, name in [("next week", "Odile"), ("May 2021", "Oskar"), ("2021", "Oskar")]:
        [fact] = data("timeline", *when.split())
        assert name in fact["text"]
    assert len(data("timeline", "2021-05-14", "2021-05-15")) == 1


def test_forget_clears_the_last_prompt():
    lines = "Yevgenia is my tenant.\nHello.\n/forget Yevgenia --yes\n/context\n"
    shown = run(input=lines).stdout
    assert "<memory>" in shown and "Yevgenia" not in shown


def test_ingest_export_and_import(tmp_path):
    (tmp_path / "in.txt").write_text("I met Liesel.\nAnd Oskar.\n")
    assert [data("ingest", tmp_path / "in.txt")["added"] for _ in range(2)] == [2, 0]
    run("export", tmp_path / "out.jsonl")
    run("import", tmp_path / "out.jsonl", "--db", tmp_path / "copy.db")
    assert data("entities", "--db", tmp_path / "copy.db") == data("entities") != []


def test_a_settings_file(tmp_path):
    (tmp_path / "s.toml").write_text('[types.pet]\nnames = ["Biscuit"]\n')
    run("--settings", tmp_path / "s.toml", input="Biscuit ate a sock.")
    assert [entity["name"] for entity in data("entities", "pets")] == ["Biscuit"]


def test_names_are_never_markup_or_escape_codes():
    run("declare", "organization", "[red]Acme[/] :smile: \x1b]0;x\x07")
    for command in (["entities"], ["why", data("entities")[0]["id"]], ["context"]):
        shown = run(*command).stdout
        assert "[red]Acme[/] :smile:" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        (["show", "Nobody"], 2, "Nothing is known"),
        (["timeline", "whenever"], 2, "is no date"),
        (["timeline", "2026-02-30"], 2, "no such day"),
        (["state", "me", "colour", "red"], 2, "home, origin"),
        (["state", "Nobody", "home", "Bend"], 2, "Nothing is known"),
        (["retract", "my home"], 2, "No claim fits"),
        (["edit", "last", "Hello."], 2, "no messages"),
        (["undo"], 2, "undo"),
        (["forget"], 2, "Say what to forget"),
        (["confirm", 4], 2, "no review 4"),
        (["ingest", "missing.txt"], 2, "missing.txt"),
        (["stats", "--settings", "missing.toml"], 2, "missing.toml"),
        (["--model", "llama3"], 2, "OPENAI_BASE_URL"),
        (["stats", "--db", __file__ + "/x.db"], 3, "x.db"),
    ],
)
def test_an_error_is_one_line_and_an_exit_code(arguments, code, expected):
    result = run(*arguments, code=code)
    assert result.stdout == "" and result.stderr.count("\n") == 1 and expected in result.stderr


def test_mistaken_commands_in_a_chat():
    errors = run(input="/entites\n/show\n", code=2).stderr
    assert "Did you mean /entities?" in errors and "Use: /show NAME" in errors
    assert data("stats")["messages"] == 0


def test_both_helps_list_every_operation():
    outside, inside = run("--help").stdout, run(input="/help\n").stdout
    assert all(f"  {name} " in outside and f"/{name} " in inside for name in OPERATIONS)


@pytest.mark.parametrize(
    ("command", "words", "result"),
    [
        ("entities", "Nothing is remembered yet.", []),
        ("claims", "No claims.", []),
        ("timeline", "Nothing has a date", []),
        ("messages", "This thread has no messages.", []),
        ("review", "Nothing waits for review.", []),
        ("doctor", "Nothing looks wrong.", []),
        ("retry", "Retried 0 messages.", {"retried": 0, "parked": 0}),
    ],
)
def test_an_empty_memory_says_that_it_is(command, words, result):
    assert run(command).stdout.startswith(words)
    assert data(command) == result


def test_an_empty_memory_has_counts_of_zero_and_a_system_prompt():
    assert not any(data("stats").values())
    assert run("stats").stdout.split()[:2] == ["messages", "0"]
    [part] = data("context")
    assert part["role"] == "system" and "<memory>" in part["text"]
    assert "Nothing is known yet." in run("show", "me").stdout


def test_the_worker_reads_what_a_killed_process_left(tmp_path):
    db = tmp_path / "m.db"
    leave = "import os, sys, memory; memory.EntityMemory(sys.argv[1], 'bo').submit('I met Liesel.')"
    subprocess.run([sys.executable, "-c", f"{leave}; os._exit(0)", db], check=True)
    command = [sys.executable, "-m", "agent", "worker", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as worker:
        try:
            assert wait_for_empty_queue(db)
        finally:
            worker.send_signal(signal.SIGTERM)
        assert worker.wait(PATIENCE) == 0
    assert data("entities", "--db", db, "--user", "bo")[0]["name"] == "Liesel"


def wait_for_empty_queue(db):
    """Looks with plain SQL, because an open memory would do the work itself."""
    with closing(sqlite3.connect(db)) as connection:
        for _ in range(PATIENCE * 10):
            if not connection.execute("SELECT 1 FROM em_queue").fetchall():
                return True
            time.sleep(0.1)
    return False


def test_graph_writes_a_page(tell, tmp_path):
    tell("I met Liesel.")
    run("graph", tmp_path / "out.html")
    assert "Liesel" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("expected", "code"), [("Liesel", 0), ("Oskar", 1)])
def test_run_fails_on_a_wrong_expectation(tmp_path, expected, code):
    script = tmp_path / "s.yaml"
    script.write_text(f"steps:\n- say: I met Liesel.\n  entities: {{person: [{expected}]}}\n")
    assert f"{code} failed" in run("run", script, code=code).stdout
    assert data("run", script, code=code)["passed"] == (code == 0)


def test_eval_fails_below_the_minimum(tmp_path):
    cases = tmp_path / "cases.yaml"
    cases.write_text("- type: person\n  clusters: [[Tamsin Okoro, Oskar Brandvold]]\n")
    assert data("eval", cases, "--min", 0.5)["f1"] == pytest.approx(2 / 3, abs=0.01)
    assert "below --min" in run("eval", cases, "--min", 0.9, code=1).stderr
