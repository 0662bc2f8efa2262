import pytest

from memory import InputError
from memory.files.readers import read_text

TEXT = "I met Zoë in Malmö.\nIt cost €5.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_saved_file_reads_like_a_clean_one(tmp_path, encoding, line_end):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


def test_valid_utf_8_is_never_taken_for_another_encoding(tmp_path):
    decomposed = "I met Zoe\u0308 in Malmo\u0308.\nMy boss is Tariq.\nIt cost €5.\n"
    (tmp_path / "a").write_bytes(decomposed.encode())
    assert read_text(tmp_path / "a") == decomposed


def test_joined_files_lose_their_marks(tmp_path):
    (tmp_path / "a").write_bytes(TEXT.encode("utf-8-sig") + TEXT.encode("utf-8-sig") + b"\x1a")
    assert read_text(tmp_path / "a") == TEXT * 2


@pytest.mark.parametrize("data", ["ok\nПривет всем".encode("cp1251"), TEXT.encode("utf-16")[:-1]])
def test_other_bytes_are_refused(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(tmp_path / "a")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"no file .*absent"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)
