import re
from datetime import datetime
from pathlib import Path

import pytest

from tests.extract.dates.reading import dates_in, written

MARK = re.compile(r"\[([^|\]]+)\|([^\]]+)\]")


def examples(name):
    at = None
    for line in (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            at = datetime.fromisoformat(line.split()[1])
        elif line and not line.startswith("#"):
            yield pytest.param(line, at, id=line[:70])


@pytest.mark.parametrize(("line", "at"), list(examples("chat.txt")))
def test_chat(line, at):
    text, marks = MARK.sub(r"\1", line), list(MARK.finditer(line))
    found = dates_in(text, at)
    assert [written(date) for date in found] == [mark[2] for mark in marks]
    for date, mark in zip(found, marks, strict=True):
        start = len(MARK.sub(r"\1", line[: mark.start()]))
        assert date.start < start + len(mark[1]) and start < date.end


@pytest.mark.parametrize(("line", "at"), list(examples("phrases.txt")))
def test_phrases(line, at):
    days, phrases = line.split(" <= ")
    found = {phrase: list(map(written, dates_in(phrase, at))) for phrase in phrases.split(" ; ")}
    assert found == {phrase: [days] for phrase in found}
