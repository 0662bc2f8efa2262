import pytest

from agent.scripts import run_files
from agent.scripts.expectations import holds
from memory import InputError
from tests.chat_server import ChatServer, Reply

START = "steps:\n- {at: 2026-03-12, say: Odile moved to Tartu yesterday.}\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(script, model=None):
        (tmp_path / "s.yaml").write_text(script, encoding="utf-8")
        lines = []
        return run_files(["s.yaml"], model, lines.append), "\n".join(lines)

    return run


# A step with a gap, what makes it right, what makes it wrong, and how that is told.
EXPECTATIONS = [
    ("{say: 'Where does Odile live?', reply: %s}", "Tartu", "Ghent", "missing: Ghent"),
    ("{say: It rains., reply: {lacks: %s}}", "Ghent", "noted", "not expected: noted"),
    ("{say: It rains., reply: {matches: '%s'}}", "^Not", "^ted", "no match for: ^ted"),
    ("{say: It rains., reply: [[Ghent, %s]]}", "Noted", "Oslo", "missing: Ghent or Oslo"),
    ("{say: I like Ghent., summary: %s}", "Odile", "Ghent", "missing: Ghent"),
    ("{say: It rains., summary: {lacks: %s}}", "Ghent", "Odile", "not expected: Odile"),
    ("entities: {person: [%s]}", "odile", "Odile, Noor", "missing: Noor"),
    ("entities: {person: [%s]}", "Odile", "Odile, Odile", "missing: Odile"),
    ("entities: {place: [%s]}", "Tartu", "", "not expected: Tartu"),
    ("entities: {date: %s}", "2026-03-11", "2026-03-12", "not expected: 2026-03-11"),
    ("about: {%s: {facts: {lacks: Ghent}}}", "Odile", "Noor", "Nothing is called 'Noor'"),
    ("about: {Odile: {facts: %s}}", "moved", "sings", "missing: sings"),
    ("about: {Odile: {former: {%s: moved}}}", "lacks", "has", "missing: moved"),
    ("about: {Odile: {aliases: [%s]}}", "", "Odie", "missing: Odie"),
    ("about: {Odile: {mentions: %s}}", "1", "2", "expected 2, not 1"),
    ("reviews: [%s]", "", "Odile", "missing: Odile"),
]


@pytest.mark.parametrize(("step", "right", "wrong", "told"), EXPECTATIONS)
def test_each_kind_of_expectation_can_pass_and_can_fail(run, step, right, wrong, told):
    assert run(f"{START}- {step % right}") == (True, "ok   s (s.yaml)\n1 passed, 0 failed")
    passed, report = run(f"{START}- {step % wrong}")
    assert not passed
    assert "s.yaml:3:" in report and told in report


def test_every_difference_is_reported_with_what_was_found(run):
    _, report = run(
        f"title: Moving\n{START}- say: It rains.\n  reply: no\n- entities:\n    place: Ghent"
    )
    assert report.splitlines() == [
        "FAIL Moving (s.yaml)",
        "  s.yaml:5: the reply",
        "    after: It rains.",
        "    missing: no",
        "    found:",
        "    | Noted.",
        "  s.yaml:7: the entities of type place",
        "    missing: Ghent",
        "    not expected: Tartu",
        "    found:",
        "    | Tartu",
        "0 passed, 1 failed",
    ]


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("merge: [Odile, Noor]", "Nothing is called 'Noor'"),
        ("reject: Odile", "does not wait for review"),
        ("split: [Odile, Odie]", "never mentioned as 'Odie'"),
        ("forget_message: Ghent", "0 messages hold 'Ghent'"),
        ("undo", "undo"),
    ],
)
def test_a_decision_that_cannot_be_made_fails_the_script(run, step, told):
    passed, report = run(f"{START}- {step}\n- reviews: []")
    assert not passed
    assert "s.yaml:3: the step failed" in report and told in report


def test_a_broken_memory_does_not_meet_an_expectation_of_nothing(run, monkeypatch):
    monkeypatch.setattr("agent.background.build_background", lambda *_: 1 / 0)
    passed, report = run(f"{START}- entities: {{organization: []}}")
    assert not passed and "could not be processed" in report


def test_a_model_gets_the_scripts_clock_threads_and_users(run):
    script = """
    steps:
      - {at: 2026-03-12 9:30, say: Odile moved to Tartu.}
      - restart
      - {after: 2 days, say: And then., reply: Scripted, summary: [Odile, 2026-03-14]}
      - {thread: other, say: It rains.}
      - {user: bo, say: It rains.}
    """
    with ChatServer("Scripted.") as server:
        assert run(script, server.model())[0]
    _, restarted, other_thread, other_user = server.requests
    assert "2026-03-14" in restarted.system
    assert ("user", "Odile moved to Tartu.") in restarted.turns
    assert other_thread.turns == [("user", "It rains.")] and "Odile" in other_thread.system
    assert "Odile" not in other_user.system


def test_the_summary_that_is_checked_is_the_one_the_model_got(run):
    with ChatServer() as server:
        _, report = run(f"{START}- say: Who is Odile?\n  summary: Ghent", server.model())
    shown = "\n".join(line[6:] for line in report.splitlines() if line.startswith("    | "))
    assert "Tartu" in shown and shown in server.requests[-1].system


def test_a_failing_model_fails_the_script(run):
    with ChatServer(Reply(status=429)) as server:
        passed, report = run(f"{START}- reviews: []", server.model())
    assert not passed and "rate limit" in report


def test_a_folders_scripts_each_get_a_new_memory(tmp_path):
    (tmp_path / "a.yaml").write_text(f"{START}- entities: {{person: Noor}}")
    (tmp_path / "b.yml").write_text("steps: [{entities: {person: []}}]")
    lines = []
    assert not run_files([tmp_path], None, lines.append)
    assert lines[-2].startswith("ok   b") and lines[-1] == "1 passed, 1 failed"


def test_running_nothing_is_no_success(tmp_path):
    for paths in ([], [tmp_path], [tmp_path / "absent.yaml"]):
        with pytest.raises(InputError, match="There is no"):
            run_files(paths, None, print)


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("Daniela does them.", "Daniel", False),
        ("It is DANIEL’s.", "daniel's", True),
        ("senior\n  vet", "senior vet", True),
        ("It costs £9.", "£9", True),
        ("한지우입니다", "한지우", True),
        ("Zoe\u0308 rang", "Zoë", True),
        ("axb", "a.b", False),
    ],
)
def test_phrases_match_as_whole_words(text, phrase, expected):
    assert holds(text, phrase) is expected
