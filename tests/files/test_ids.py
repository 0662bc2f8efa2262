import pytest


def ids(rows):
    return [row.id for row in rows]


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [("a.txt", "", "{}\n"), ("a.csv", "text\n", "{}\n"), ("a.jsonl", "", '{{"text": "{}"}}\n')],
)
def test_repeats_count_and_a_longer_file_keeps_its_ids(read, name, head, line):
    def file(*texts):
        return head + "".join(map(line.format, texts))

    short = ids(read(name, file("ok", "Hi", "ok")))
    longer = ids(read("renamed-" + name, file("ok", "Hi", "ok", "ok").encode("utf-16")))
    assert longer[:3] == short
    assert len(set(longer)) == 4


def test_the_same_words_at_another_time_are_another_message(read):
    monday, tuesday = (ids(read("a.csv", f"at,text\n2026-03-0{day},ok")) for day in (2, 3))
    assert monday != tuesday


def test_row_numbers_are_not_ids(read):
    assert ids(read("a.csv", "id,text\n1,Hi")) != ids(read("b.csv", "id,text\n1,Bye"))


def test_a_files_own_id_names_one_message(read, reading):
    assert ids(read("a.csv", "id,text\nm-1,Hi\nm-1,Hi")) == ["m-1"]
    assert ids(read("a.csv", "id,thread,text\nm-1,a,Hi\nm-1,b,Bye")) == ["m-1", "b/m-1"]
    [clash] = reading("a.csv", "id,text\nm-1,Hi\nm-1,Bye").skipped
    assert clash.where.endswith("line 3") and "the id 'm-1' is also on line 2" in clash.reason


def test_a_reply_takes_no_id_from_a_message(read):
    assert ids(read("a.csv", "id,role,text\nm-1,assistant,Hello\nm-1,user,Hi")) == ["m-1"]


def test_ingesting_again_adds_only_what_is_new(memory, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("ok\nI met Odile.\nok\n")
    assert [memory.ingest(path), memory.ingest(path)] == [3, 0]
    path.write_text("ok\nI met Odile.\nok\nok\n")
    assert memory.ingest(path) == 1
    assert [message.text for message in memory.messages()] == ["ok", "I met Odile.", "ok", "ok"]
