"""The page, as a user drives it in headless Chromium."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from memory import EntityMemory, Settings
from tests.picture import memories

MARKUP = [
    "<b>Bold</b> & Sons",
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<!--<script> \"double\" 'single' &amp; $data ${script} \\u003c",
]


@pytest.fixture(scope="module")
def story():
    with memories.story() as memory:
        yield memory


@pytest.fixture
def page(show, story):
    return show(story)


def label(page, name):
    return page.locator("#labels").get_by_text(name, exact=True)


def centre(locator):
    expect(locator).to_be_visible()
    settle(locator.page)
    box = locator.evaluate("node => node.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def rows(page):
    return page.locator("#list .name")


def section(page, title):
    return page.get_by_role("region", name=title)


def assert_readable(page):
    settle(page)
    boxes = page.locator("#map text").evaluate_all(
        "all => all.map(node => node.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    )
    frame = page.locator("#map").bounding_box()
    for left, top, right, bottom in boxes:
        assert 0 <= left < right <= frame["width"] and 0 <= top < bottom <= frame["height"]
        assert bottom - top >= 11
    for a, b in combinations(boxes, 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) - max(a[1], b[1]) < 2
    return len(boxes)


def test_the_map_names_each_entity_and_colours_it_by_type(page, story):
    for entity in story.entities():
        expect(label(page, entity.name)).to_have_count(int(entity.type != "date"))
    types = ("person", "place", "organization")
    assert len({style(page.locator(f"#dots .{type}").first, "fill") for type in types}) == 3
    for relation in ("sister", "boss", "employer", "former employer"):
        expect(page.locator("#edge-labels").get_by_text(relation, exact=True)).to_be_visible()
    assert_readable(page)
    assert "Ljubljana" not in page.content()


def test_a_click_shows_current_and_former_facts_and_their_messages(page):
    page.mouse.click(*centre(label(page, "Noor")))
    expect(page.locator("#detail h2")).to_have_text("Noor")
    expect(section(page, "Current facts")).to_contain_text("Quillon")
    expect(section(page, "Current facts")).not_to_contain_text("works at Halvex")
    expect(section(page, "Former facts")).to_contain_text("works at Halvex")
    expect(section(page, "Former facts")).to_contain_text("until 4 Mar 2026")
    expect(section(page, "Messages").locator(".said")).to_have_text(memories.STORY[2:0:-1])
    expect(section(page, "Messages").locator("mark")).to_have_text(["Noor", "Noor"])
    section(page, "Current facts").locator("summary").first.click()
    expect(page.locator("blockquote")).to_contain_text("Good news")
    section(page, "Relations").get_by_role("button", name="Quillon").click()
    expect(page.locator("#detail h2")).to_have_text("Quillon")


def test_search_finds_names_without_accents_and_words_of_messages(page):
    for query, found in [("ZOE", "Zoë Lindqvist"), ("sesame", "Tariq Haddad"), ("vegetar", "You")]:
        page.fill("#search", query)
        expect(rows(page).filter(has_text=found)).to_have_count(1)
        expect(rows(page).filter(has_text="Noor")).to_have_count(0)
    page.fill("#search", "(.*")
    expect(page.get_by_role("status")).to_have_text("0 matches")


def test_a_type_can_be_hidden(page):
    expect(label(page, "Osaka")).to_be_visible()
    page.get_by_role("button", name="Places").click()
    expect(label(page, "Osaka")).to_have_count(0)
    expect(rows(page).filter(has_text="Osaka")).to_have_count(0)
    expect(label(page, "Imogen")).to_be_visible()


def test_the_timeline_orders_by_date_and_narrows_to_a_month_or_an_entity(page):
    page.get_by_role("button", name="Timeline").click()
    days = page.locator("#events time")
    expect(days).to_have_text(["3 Feb 2026", "9 May 2026"])
    page.get_by_role("button", name="May 2026: 1").click()
    expect(days).to_have_text(["9 May 2026"])
    page.get_by_role("button", name="When it was said").click()
    expect(page.locator("#events .said")).to_have_text(memories.STORY)
    page.locator("#events").get_by_role("button", name="Imogen").first.click()
    expect(days).to_have_text(["2 Mar 2026", "7 Mar 2026"])


def test_the_keyboard_is_enough(page):
    page.keyboard.press("/")
    page.keyboard.type("imog")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text("Imogen")
    expect(page.locator("#detail h2")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#list .row").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_have_value("")

    page.focus("#map")
    x, y = centre(label(page, "You"))
    page.keyboard.press("ArrowLeft")
    assert centre(label(page, "You")) == pytest.approx((x + 60, y), abs=1)
    page.keyboard.press("0")
    assert centre(label(page, "You")) == pytest.approx((x, y), abs=1)


def test_dragging_moves_the_map_and_selects_nothing(page):
    x, y = centre(label(page, "You"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y - 10, steps=3)
    page.mouse.up()
    assert centre(label(page, "You")) == pytest.approx((x + 40, y - 10), abs=2)
    expect(page.locator("#detail")).to_be_hidden()


def test_it_follows_a_dark_setting_and_can_be_switched(show, story):
    page = show(story, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 24)")
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 244)")


def test_it_fits_a_phone(show, story):
    page = show(story, viewport={"width": 360, "height": 700})
    assert assert_readable(page) >= 5
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markup_in_names_and_messages_stays_text(show):
    with EntityMemory(
        ":memory:", MARKUP[1], Settings(embeddings=False, strategy="exact")
    ) as memory:
        for name in MARKUP:
            memory.add_entity(name, "organization")
        said = f"Imogen wrote {' and '.join(MARKUP)} on 3 May 2026."
        memory.add(said, thread=MARKUP[2])
        page = show(memory)
    expect(page).to_have_title(f"Memory of {MARKUP[1]}")
    expect(label(page, MARKUP[0])).to_be_visible()
    for name in MARKUP:
        page.locator("#list").get_by_text(name, exact=True).click()
        expect(page.locator("#detail h2")).to_have_text(name)
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Timeline").click()
    page.get_by_role("button", name="When it was said").click()
    expect(page.locator("#events .said")).to_have_text(said)
    expect(page.locator("#events .note")).to_contain_text(MARKUP[2])
    expect(page.locator("b, img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_an_empty_memory_says_what_to_do(show, memory):
    page = show(memory)
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    page.get_by_role("button", name="Timeline").click()
    page.fill("#search", "anyone")
    expect(page.get_by_role("status")).to_have_text("0 matches")


def test_a_single_entity_is_drawn(show, memory):
    memory.add_entity("Imogen", "person")
    expect(label(show(memory), "Imogen")).to_be_visible()


def test_a_thousand_entities_stay_readable(show):
    with memories.crowd() as memory:
        page = show(memory)
        entities = memory.entities()
    expect(page.locator("#totals")).to_contain_text("1,000 entities")
    assert 25 < assert_readable(page) < 100
    for hub in sorted(entities, key=lambda each: each.mention_count)[-3:]:
        expect(label(page, hub.name)).to_be_visible()
    overview = set(page.locator("#labels text").all_text_contents())
    for _ in range(4):
        page.get_by_role("button", name="Zoom in").click()
    assert_readable(page)
    assert set(page.locator("#labels text").all_text_contents()) - overview

    page.get_by_role("button", name="Show more (900 left)").click()
    expect(rows(page)).to_have_count(200)
    rare = next(each.name for each in reversed(entities) if each.name not in overview)
    page.fill("#search", rare)
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text(rare)
    expect(label(page, rare)).to_be_visible()
    assert_readable(page)
