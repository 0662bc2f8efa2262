from datetime import datetime

import pytest

from memory.files.readers import read_messages
from tests.files.samples import left_out

NOTE = """\
---
tags: [trips]
---
# Ghent

I met **Odile
Marsh** at [the fair](https://example.com).

- [x] ring [[People/Bo|Bo Lind]]
    - and `Wren`

> I am a pilot.

| Name | Town | Phone |
|---|---|---|
| Casimir | Gdynia | |

```
make all
```

[^1]: Odile paid.
"""


def test_a_message_for_each_paragraph_item_and_row(reading):
    found = reading("trip.md", NOTE)
    assert [(row.where.rpartition(" ")[2], row.text) for row in found.rows] == [
        ("4", "Ghent"),
        ("6", "I met Odile Marsh at the fair."),
        ("9", "ring Bo Lind"),
        ("10", "and Wren"),
        ("12", "> I am a pilot."),
        ("16", "Casimir (Town: Gdynia)"),
        ("22", "[^1]: Odile paid."),
    ]
    assert left_out(found) == [("line 1", "front matter"), ("line 18", "a block of code")]


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("2026-03-25.md", ""),
        ("2020-01-01.md", "---\ncreated: 2026-03-25\n---\n"),
        ("a.md", "# Wednesday, 25 March 2026\n"),
        ("a.md", "# 25/03/2026\n"),
    ],
)
def test_a_note_is_dated_by_its_name_front_matter_or_heading(read, name, head):
    assert [(row.text, row.at) for row in read(name, head + "Swam.")] == [
        ("Swam.", datetime(2026, 3, 25))
    ]


def test_a_headings_date_ends_with_its_section(read):
    rows = read("a.md", "## 2026-03-25\n### Pool\nSwam.\n## Plans for 2027\nRun.")
    assert [row.at and row.at.day for row in rows] == [25, 25, None, None]


def test_a_folder_is_read_whole_and_one_bad_file_refuses_nothing(tmp_path):
    files = {
        "b/one.md": "Swam.",
        "a.txt": "Ran.",
        "c.csv": "x\n1",
        "d.png": "",
        ".trash/e.md": "No",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = read_messages(tmp_path)
    assert [(row.text, row.thread) for row in found.rows] == [("Ran.", None), ("Swam.", "one")]
    assert [(one.where[len(str(tmp_path)) + 1 :], one.is_error) for one in found.skipped] == [
        (".trash", False),
        ("c.csv, line 1", True),
        ("d.png", False),
    ]
