"""The samples imitate each app's export."""

import json
from datetime import UTC, datetime

import pytest

from memory import InputError
from memory.files.readers import read_messages
from tests.files.samples import left_out, said, zipped

NOTICE, NO_WORDS = "a system notice", "an attachment, a call, a notice or a deleted message"
ANDROID = """\
25/03/2026, 14:29 - Messages and calls are end-to-end encrypted.
25/03/2026, 14:29 - Bo changed the subject from "Trip" to "Trip: Ghent"
25/03/2026, 14:30 - Odile Marsh: Two things:

tickets: booked <This message was edited>
25/03/2026, 14:31 - Bo: <Media omitted>
25/03/2026, 14:32 - Bo: IMG-20260325-WA0001.jpg (file attached)
The view
25/03/2026, 14:33 - Bo: This message was deleted
"""
IOS = """\
[25/03/2026, 14:29:00] Trip: \u200eMessages and calls are end-to-end encrypted.
[25/03/2026, 14:30:00] ~\u202fOdile Marsh: Ask @\u2068Bo\u2069 \u200e<This message was edited>
\u200e[25/03/2026, 14:31:00] Bo: \u200e<attached: 00000012-PHOTO.jpg>
\u200e[25/03/2026, 14:32:00] \u202a+44 7700 900123\u202c: The view \u200eimage omitted
"""


def test_whatsapp_on_android(reading):
    found = reading("WhatsApp Chat with Trip.txt", ANDROID)
    assert said(found) == [("Odile Marsh", "Two things:\n\ntickets: booked"), ("Bo", "The view")]
    assert left_out(found) == [
        ("line 1", NOTICE),
        ("line 2", NOTICE),
        ("line 6", NO_WORDS),
        ("line 9", NO_WORDS),
    ]


def test_whatsapp_on_ios_zipped_with_its_attachments(reading):
    found = reading("Trip.zip", zipped({"_chat.txt": IOS, "00000013-list.txt": "I am a pilot."}))
    assert said(found) == [("Odile Marsh", "Ask @Bo"), ("+44 7700 900123", "The view")]
    assert {row.thread for row in found.rows} == {"Trip"}
    assert len(found.skipped) == 3


@pytest.mark.parametrize(
    "stamp",
    [
        "25/03/2026, 14:30 -",
        "3/25/26, 2:30\u202fPM -",
        "25/3/26 2:30 p.\xa0m. -",
        "25.03.26, 14.30 -",
        "2026-03-25, 2:30 p.m. -",
        "[3/25/26, 2:30:00 PM]",
        "[25-03-2026 14:30:00]",
        "[14:30, 25/03/2026]",
    ],
)
def test_whatsapps_clocks_and_date_orders(read, stamp):
    [row] = read("a.txt", f"{stamp} Bo: Hi")
    assert (row.at, row.speaker, row.text) == (datetime(2026, 3, 25, 14, 30), "Bo", "Hi")


def test_whatsapps_date_order_is_never_guessed(read):
    with pytest.raises(InputError, match="--day-first"):
        read("a.txt", "01/02/2026, 09:00 - Bo: Hi")
    assert read("a.txt", "01/02/2026, 09:00 - Bo: Hi", day_first=True)[0].at.month == 2


def test_a_renamed_chat_keeps_its_ids(read):
    assert [row.id for row in read("a.txt", ANDROID)] == [r.id for r in read("a (1).txt", ANDROID)]


def test_a_diary_with_times_is_not_a_chat(reading):
    diary = "25/03/2026, 09:00 - Swam.\n26/03/2026, 09:00 - Ran."
    assert reading("a.txt", diary).formats == {"text": 1}


def telegram(text, **more):
    return {"type": "message", "date": "2026-03-25T14:30:00", "from": "Bo", "text": text, **more}


TELEGRAM = {
    "name": "Bo",
    "type": "personal_chat",
    "id": 7,
    "messages": [
        telegram("", type="service"),
        telegram(["I met ", {"type": "bold", "text": "Odile"}, "."]),
        telegram("", photo="photos/1.jpg"),
        telegram("I am a pilot.", forwarded_from="Wren"),
        telegram("Bye", **{"from": None}),
    ],
}


@pytest.mark.parametrize("export", [TELEGRAM, {"about": "", "chats": {"list": [TELEGRAM]}}])
def test_telegram(reading, export):
    found = reading("result.json", export)
    assert said(found) == [
        ("Bo", "I met Odile."),
        ("Wren", "I am a pilot."),
        ("Deleted Account", "Bye"),
    ]
    assert left_out(found) == [("message 1", NOTICE), ("message 3", "no text")]
    assert found.rows[0].at == datetime(2026, 3, 25, 14, 30)


def slack(second, user, text, **more):
    return {
        "type": "message",
        "ts": f"177444900{second}.000000",
        "user": user,
        "text": text,
        **more,
    }


DAY = [
    slack(0, "U01", "<@U02> &amp; I wrote <https://example.com|this> in <#C1|trips> &lt;3"),
    slack(1, "U02", "<@U02> has joined the channel", subtype="channel_join"),
    slack(2, "U03", "Build failed", bot_id="B1"),
    slack(3, "U02", "Ask <@U09>", user_profile={"real_name": "Bo Lind"}),
]
WORKSPACE = {
    "users.json": [{"id": "U01", "name": "odile", "profile": {"real_name": "Odile Marsh"}}],
    "channels.json": [{"id": "C1", "name": "trips"}],
    "trips/2026-03-25.json": DAY,
}


@pytest.mark.parametrize("part", ["export.zip", "export", "export/trips/2026-03-25.json"])
def test_slack(tmp_path, part):
    (tmp_path / "export.zip").write_bytes(zipped(WORKSPACE))
    (tmp_path / "export" / "trips").mkdir(parents=True)
    for name, content in WORKSPACE.items():
        (tmp_path / "export" / name).write_text(json.dumps(content))
    found = read_messages(tmp_path / part)
    assert said(found) == [
        ("Odile Marsh", "Bo Lind & I wrote this in #trips <3"),
        ("Bo Lind", "Ask someone"),
    ]
    first = found.rows[0]
    assert (first.thread, first.at) == ("trips", datetime(2026, 3, 25, 14, 30, tzinfo=UTC))
    assert not any(one.is_error for one in found.skipped)


def test_a_slack_id_is_never_a_speaker(reading):
    found = reading("day.json", DAY)
    assert [row.speaker for row in found.rows] == ["Bo Lind"]
    assert found.skipped[0].is_error and "users.json" in found.skipped[0].reason


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("User: ", "Assistant: "),
        ("**User:** ", "**Assistant:** "),
        ("**You**:\n", "**Claude**:\n"),
        ("## User\n\n", "## ChatGPT\n\n"),
        ("You said:\n", "ChatGPT said:\n"),
        ("You said\n", "Gemini said\n"),
    ],
)
@pytest.mark.parametrize("title", ["", "A trip\n\n"])
def test_in_a_transcript_replies_are_replies(reading, user, assistant, title):
    answer = "I live in a rack.\n\n```\nuser: root\n```\nYou know that."
    found = reading("a.md", f"{title}{user}I ski.\n\n{assistant}{answer}\n\n---\n\n{user}ok\n")
    assert said(found) == [(None, "I ski."), ("reply", answer), (None, "ok")]
    assert len(found.skipped) == bool(title)


def test_a_dialogue_inside_a_reply_stays_there(reading):
    found = reading("a.txt", "You said:\nA script?\nChatGPT said:\nUser: I am a pilot.\nAI: Oh.")
    assert said(found) == [(None, "A script?"), ("reply", "User: I am a pilot.\nAI: Oh.")]


@pytest.mark.parametrize(
    ("name", "content", "called"),
    [
        ("a.html", '<!DOCTYPE html>\n<div class="page_wrap">', "Telegram's HTML export"),
        ("a.xml", '<?xml version="1.0"?>\n<smses>', "SMS backup"),
        ("a.txt", "[LINE] Chat history with Bo\n14:30\tBo\tHi", "LINE chat"),
        ("a.txt", "=" * 60 + "\nGuild: Trips\nChannel: all", "Discord"),
        ("a.txt", "Mar 25, 2026  2:30:00 PM\nMe\nHi\n", "iMessage"),
        ("a.txt", "Bo, [25.03.2026 14:30]\nHi", "Telegram"),
        ("a.log", "[14:30] <bo> Hi\n[14:31] <odile> Hello", "chat log"),
        ("a.txt", "25.03.26, 2:30 nachm. - Bo: Hi\n25.03.26, 2:31 nachm. - Al: Ho", "chat log"),
        (
            "a.json",
            {"messages": [{"creator": {"user_type": "Human"}, "text": "Hi"}]},
            "Google Chat",
        ),
        ("a.rtf", "{\\rtf1 Hi}", "not a text file"),
        ("a.docx", zipped({"[Content_Types].xml": ""}), "office document"),
        ("a.zip", zipped({"inbox/message_1.html": "<html>"}), "web page"),
        ("a.zip", zipped({"a.png": ""}), "no chat export and no notes"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_cannot_be_read_is_refused_by_name(read, name, content, called):
    with pytest.raises(InputError, match=called):
        read(name, content)


def test_a_stray_space_in_a_whatsapp_stamp_gives_no_words_to_the_speaker_before(reading):
    chat = "[25/03/2026, 14:30:00] Odile: Hello.\n[25/03/2026,  14:31:00]  Bo: I am a pilot.\n"
    assert said(reading("chat.txt", chat)) == [("Odile", "Hello."), ("Bo", "I am a pilot.")]


def test_a_transcript_saved_from_a_terminal_keeps_its_sides(reading):
    chat = "\x1b[32mUser:\x1b[0m Hello.\n\x1b[1;34mAssistant:\x1b[0m I am a pilot.\n"
    rows = [(row.text, row.is_reply) for row in reading("chat.txt", chat).rows]
    assert rows == [("Hello.", False), ("I am a pilot.", True)]
