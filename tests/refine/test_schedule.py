"""When the model is called, and what a failure costs."""

import logging
from dataclasses import replace

import pytest

from memory import EntityMemory, InputError
from memory.refine import backlog, schedule
from tests.chat_server import Reply, dead_url
from tests.labelled import stated
from tests.refine.answers import ON, Held, add, answer, numbered, refine, refining
from tests.support import PATIENCE, state, wait_until

GHENT = add(1, "Ghent is home", "me | home | Ghent")


def chatter(count):
    return " / ".join(f"> Note {number}." for number in range(count))


def progress(memory):
    return memory.stats()["refine"]


def test_nothing_is_sent_without_the_setting(server, monkeypatch):
    monkeypatch.setattr(schedule, "QUIET", 0)
    with refining(server, settings=replace(ON, refine=False)) as talk:
        memory = talk.say(chatter(backlog.LEAST))
        with pytest.raises(InputError, match=r"Settings\(refine=True\)"):
            memory.refine()
        assert "refine" not in memory.stats()
    assert server.requests == []


def test_a_chat_model_is_no_refiner(server):
    with pytest.raises(InputError, match="ChatRefiner"):
        EntityMemory(":memory:", "ana", ON, refiner=server.model())


def test_steady_talk_takes_at_most_one_call_for_ten_messages(talk, server):
    for number in range(40):
        talk.say(f"> Note {number}. / < Fine.", thread=f"thread {number % 3}")
    wait_until(lambda: progress(talk.memory)["waiting"] < backlog.LEAST)
    sizes = [len(numbered(request)) for request in server.requests]
    assert sizes and min(sizes) >= 10
    assert sum(sizes) == 40 - progress(talk.memory)["waiting"]


def test_a_few_messages_go_when_the_talk_is_quiet(talk, server, monkeypatch):
    monkeypatch.setattr(schedule, "QUIET", 0.2)
    server.script(answer(GHENT))
    memory = talk.say("> Ghent is home.")
    wait_until(lambda: stated(memory) == {"I home Ghent"})


def test_a_call_holds_up_nothing_and_the_next_start_resumes(server, db):
    server.script(held := Held(), answer(), answer(GHENT))
    with refining(server, db) as talk:
        memory = talk.say("> Ghent is home. / > I weld. / = me | job | weld / " + chatter(10))
        assert held.reached.wait(PATIENCE)
        talk.say("> One more.")
        assert memory.flush(0) and "weld" in memory.context("What is my job?").text
        assert stated(memory) == {"I job weld"}
        other = memory.for_user("bo")
        other.add("Hello.")
        assert other.refine().messages == 1
    assert not held.released.is_set()  # closing did not wait for it
    with refining(server, db, like=talk):
        wait_until(lambda: "I home Ghent" in stated(talk.memory))
        assert len(numbered(server.requests[-1])) == 13
    held.released.set()


def test_two_processes_do_not_pay_for_the_same_call(server, db):
    server.script(held := Held())
    with refining(server, db) as first:
        first.say(chatter(backlog.LEAST))
        assert held.reached.wait(PATIENCE)
        with refining(server, db) as second:
            engine = second.memory._engine
            assert engine.refining._call("ana", engine.refiner, is_asked_for=False) is None
        held.released.set()
        wait_until(lambda: not progress(first.memory)["waiting"])
    assert len(server.requests) == 1


FAILURES = {
    "rate limit": (Reply(status=429), "rate limit"),
    "key": (Reply(status=401), "Check the key"),
    "server": (Reply("It choked on: Ghent is home.", status=500), "500"),
    "too long": (Reply("Ghent is home.", status=400), "refused"),
    "prose": ("Sure! Ghent is home.", "can't be read"),
    "another shape": ('{"answer": "Ghent is home"}', "can't be read"),
    "a list": ("[1, 2]", "can't be read"),
    "nothing": (Reply(""), "can't be read"),
    "cut short": (Reply('{"add": [{"message": 1, "quo', finish="length"), "can't be read"),
    "refusal": (Reply(refusal="No."), "can't be read"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_changes_nothing_and_shows_in_the_stats(talk, server, failure, caplog):
    reply, cause = FAILURES[failure]
    memory = talk.say("> Ghent is home.")
    before = state(memory)
    server.script(reply)
    report, shown = memory.refine(), progress(memory)
    assert cause in report.error and shown["error"] == report.error
    assert "Ghent" not in report.error + caplog.text
    assert (shown["calls"], shown["failures"], shown["waiting"]) == (1, 1, 1)
    assert shown["tokens"] == (2 if cause == "can't be read" else 0)
    assert state(memory) == before
    refine(talk, server, GHENT)
    assert (stated(memory), progress(memory)["error"]) == ({"I home Ghent"}, "")


def test_a_dead_server(server):
    server.url = dead_url()
    with refining(server) as talk:
        assert "server is running" in talk.say("> Hello.").refine().error


def test_reasoning_before_the_answer_is_passed_over(talk, server):
    server.script(lambda request: f"<think>Hm {{}}.</think>\n{answer(GHENT)(request)}")
    assert talk.say("> Ghent is home.").refine().accepted == 1


def test_the_background_backs_off_further_after_each_failure(talk, server, caplog):
    server.default = Reply(status=429)
    memory = talk.say(chatter(backlog.LEAST))
    wait_until(lambda: progress(memory)["paused_seconds"])
    talk.say(chatter(backlog.LEAST))
    assert progress(memory)["paused_seconds"] <= schedule.FIRST_PAUSE
    assert len(server.requests) == 1
    memory.refine()
    assert progress(memory)["paused_seconds"] > schedule.FIRST_PAUSE
    assert caplog.text.count("Refining has paused") == 1


def test_it_gets_past_one_message_that_the_server_refuses(talk, server, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(schedule, "QUIET", 0.5)  # what is left is less than a batch

    def picky(request):
        is_bad = any("Poison" in row["user"] for row in numbered(request))
        return Reply(status=400) if is_bad else answer()(request)

    server.default = picky
    memory = talk.say(f"> Poison. / {chatter(backlog.LEAST)}")
    wait_until(lambda: not progress(memory)["waiting"] and not progress(memory)["error"])
    assert memory.refine(dry_run=True).messages == 1


def test_a_large_import_first_says_how_many_calls_it_takes(talk, server, tmp_path, caplog):
    count = backlog.MOST * schedule.MANY_CALLS
    (path := tmp_path / "notes.txt").write_text(
        "\n".join(["Ghent is home.", *(f"Note {n}." for n in range(count - 1))])
    )
    said = []
    server.script(lambda request: said.append(caplog.text) or answer(GHENT)(request))
    with caplog.at_level(logging.WARNING):
        talk.memory.ingest(path)
        wait_until(lambda: stated(talk.memory) and not progress(talk.memory)["waiting"])
    assert f"Refining {count} messages takes {schedule.MANY_CALLS} calls" in said[0]
    assert caplog.text.count("Refining") == 1
    assert len(server.requests) == progress(talk.memory)["calls"] == schedule.MANY_CALLS


def test_a_dry_run_sends_nothing_and_a_long_message_is_cut(talk, server):
    memory = talk.say("> Hello.")
    memory.add("word " * 2000 + "the end")
    plan = memory.refine(dry_run=True)
    assert (plan.messages, plan.calls, server.requests) == (2, 1, [])
    memory.refine()
    text = numbered(server.requests[0])[1]["user"]
    assert text.endswith("the end") and len(text) < backlog.LONGEST_SENT + 10
