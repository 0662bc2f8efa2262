import pytest

from memory.extract.scripts import with_script
from memory.schema.reading import FOREIGN, Reading, Stretch


@pytest.mark.parametrize("text", ["我的妹妹住在上海。", "私はGoogleで働いています", "Γεια σου"])
def test_text_in_another_script_is_marked_once(text):
    reading = with_script(text, with_script(text, Reading()))
    assert list(reading.stretches) == [Stretch(0, len(text), FOREIGN)]


@pytest.mark.parametrize(
    "text", ["My boss is Ольга Петрова, from Kazan.", "Nguyễn Văn An", r"¯\_(ツ)_/¯", "𝐇𝐞𝐥𝐥𝐨", "👍"]
)
def test_a_few_such_letters_leave_english_alone(text):
    assert with_script(text, Reading()) == Reading()
