import pytest

from agent.picture import render, write_picture
from memory import InputError


def test_it_will_not_overwrite_a_database(memory, tmp_path):
    (tmp_path / "memory.db").write_text("precious")
    with pytest.raises(InputError, match=r"ends in \.html"):
        write_picture(memory, tmp_path / "memory.db")
    assert (tmp_path / "memory.db").read_text() == "precious"


def test_a_missing_folder_is_named(memory, tmp_path):
    with pytest.raises(InputError, match=r"absent.*folder exists"):
        write_picture(memory, tmp_path / "absent" / "memory.html")


def test_it_holds_nothing_forgotten_and_nothing_of_another_user(memory):
    gone = memory.add("Casimir is in hospital in Gdynia.")
    memory.add("Casimir plays oboe.")
    memory.for_user("bo").add("Dorrit lives in Ghent.")
    assert "Gdynia" in render(memory)
    memory.forget_message(gone)
    page = render(memory)
    assert "oboe" in page
    assert "Gdynia" not in page and "Dorrit" not in page


def test_only_its_owner_can_read_it_even_where_it_replaces_a_file(memory, tmp_path):
    path = tmp_path / "memory.html"
    path.write_text("old")
    path.chmod(0o644)
    write_picture(memory, path)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path] and "<html" in path.read_text(encoding="utf-8")


def test_it_shows_the_users_claims_and_masks_secrets(memory):
    memory.state("me", "allergy", "walnuts")
    memory.add("My card number is 4111 1111 1111 1111.")
    page = render(memory)
    assert "walnuts" in page and "My card number" in page and "4111" not in page
