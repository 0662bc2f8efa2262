import json

import pytest

from memory import InputError
from memory.evaluation.cases import Mark, read_cases


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "c.yaml"
        path.write_bytes(text.encode(encoding))
        return read_cases(path, ["person", "place"])

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_marks_become_offsets_into_the_plain_message(read, encoding):
    text = (
        "conversation: |\r\n  [Zoë|Person:z] [sic] left [Oslo|place].\r\n\r\n  [She|=Z] rang.\r\n"
    )
    first, second = read(text, encoding)[0].lines
    assert first.text == "Zoë [sic] left Oslo."
    assert first.marks == (Mark("Zoë", 0, "person", "z"), Mark("Oslo", 15, "place", "oslo"))
    assert second.marks == (Mark("She", 0, "", "z"),)


def test_names_that_yaml_would_convert_stay_text(read):
    [case] = read("type: person\nclusters: [[No, NO], 007, 2026-03-12]")
    marks = [(line.text, line.marks[0].cluster) for line in case.lines]
    assert marks == [("No", "0"), ("NO", "0"), ("007", "1"), ("2026-03-12", "2")]


def test_json_is_read_with_its_tabs_and_escapes(read):
    [case] = read(json.dumps([{"type": "person", "clusters": [["𠮷田 Zoë"]]}], indent="\t"))
    assert case.lines[0].text == "𠮷田 Zoë"


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("- type: person\n  cluster: [a]", 2, "Did you mean clusters?"),
        ("- clusters: [a]", 1, "a type and clusters"),
        ("- type: persn\n  clusters: [a]", 1, "Did you mean person?"),
        ("- type: person\n  clusters: []", 1, "this case is empty"),
        ("- type: person\n  clusters:\n  - [a, '']", 3, "is empty"),
        ('{"type": "person", "clusters": [["Ann", null]]}', 1, "is empty"),
        ("conversation: Hello.", 1, "nothing to score"),
        ("conversation: |\n  Hi.\n\n  [Ann|human]", 4, "'human' is not a type"),
        ("conversation: |\n  [Ann|person left.", 2, "don't pair up"),
        ("conversation: |\n  [Ann|] left.", 2, "not complete"),
        ("conversation: |\n  [Ann|person]\n  [She|=anne]", 3, "Did you mean ann?"),
        ("conversation: |\n  [Ann|person]\n  [Ann|place]", 3, "a person and a place"),
        ("conversation:\n- [Ann|person] left.", 2, "Put quotes around"),
        ("conversation:\n  I met [Ann|person].\n  She left.", 1, 'Write "conversation: |"'),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, line, told):
    with pytest.raises(InputError) as raised:
        read(text)
    assert f"c.yaml:{line}: " in str(raised.value) and told in str(raised.value)
