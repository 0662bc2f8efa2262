"""A failure of the resolver is caught and counted, so only a test like this would show one."""

from hypothesis import given
from hypothesis import strategies as st

from tests.resolve.marked import Chat
from tests.support import state

WORDS = """my her whose the a new old boss sisters wife successor is called and , . ( ) 's - he him
they I married to goes by another too Dr Aunt 9 😭 İ [Sam] [Samantha] [J.] [한지우] [Jr.] [N7|org]
[A+B|org] [The|org] [Sam|place] [Texas|place]"""
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)
SPEAKERS = st.sampled_from([None, "Sam", "-", "?"])


@given(st.lists(st.tuples(TEXTS, SPEAKERS), min_size=1, max_size=6))
def test_any_words_resolve_and_rebuild_alike(messages):
    said = Chat()
    with said.memory as memory:
        for text, speaker in messages:
            said.say(text, speaker=speaker)
        before = state(memory)
        assert all(m.reason != "resolution failed" for own in before["mentions"] for m in own)
        memory.rebuild()
        assert state(memory) == before
