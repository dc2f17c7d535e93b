"""The page and the picture, as Chromium shows them."""

import pytest
from browser import CHROMIUM, Browser
from made_trees import HOSTILE, chain, hostile, mixed, save, small

from cart_cli.render.printable import printable

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

VISIBLE_ROWS = (
    "[...document.querySelectorAll('#outline > *')].filter(row => row.offsetParent).map(row => +row.dataset.node)"
)
# Text that leaves the picture, leaves its card, or touches other text or another node's card.
MISPLACED_TEXT = """(() => {
    const boxOf = (element) => element.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
    const texts = [...document.querySelectorAll("text")].map((text) => [text, boxOf(text)]);
    const cards = [...document.querySelectorAll("g > rect:first-of-type")].map((card) => [card, boxOf(card)]);
    const whole = boxOf(document.documentElement);
    return texts.filter(([text, box]) => !holds(whole, box)
        || texts.some(([other, its]) => other !== text && meet(box, its))
        || cards.some(([card, its]) => meet(box, its) && !(card.parentNode === text.parentNode && holds(its, box)))
    ).map(([text]) => text.textContent);
})()"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def visit(browser, cart, scratch):
    def open_export(tree, name="tree.html"):
        assert cart("export", save(tree), "-o", name).status == 0
        browser.open(scratch / name)

    yield open_export
    assert browser.complaints() == []
    assert [url for url in browser.requests() if not url.startswith((scratch.as_uri() + "/tree.", "data:"))] == []


def test_a_click_shows_the_rule(browser, visit):
    visit(small())
    browser.click('#picture [data-node="5"] rect')
    assert browser.text("#details dd") == "2.45 < x ≤ 4.95 and wood is ash"
    assert browser.evaluate("[...picture.querySelectorAll('.on-path')].map(card => +card.dataset.node)") == [
        0,
        2,
        3,
        4,
        5,
    ]
    browser.click('#outline [data-node="8"]')
    assert browser.text("#details dd") == "x > 4.95"
    assert "wood\t20%" in browser.text("#importance")
    assert "saved: 5 leaves" in browser.text("#pruning")


def test_collapse_and_expand(browser, visit):
    visit(small())
    browser.click('#outline [data-node="3"] .toggle')
    assert browser.evaluate(VISIBLE_ROWS) == [0, 1, 2, 3, 8]
    browser.click("#collapse")
    assert browser.evaluate(VISIBLE_ROWS) == [0]
    browser.click('#picture [data-node="3"] rect')
    assert browser.evaluate(VISIBLE_ROWS) == [0, 1, 2, 3, 8]
    browser.click("#expand")
    assert browser.evaluate(VISIBLE_ROWS) == list(range(9))


def test_the_keyboard(browser, visit):
    visit(small())
    browser.evaluate("document.querySelector('#outline [tabindex=\"0\"]').focus()")
    browser.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowLeft")
    assert browser.text("#details dd") == "2.45 < x ≤ 4.95"
    assert browser.evaluate(VISIBLE_ROWS) == [0, 1, 2, 3, 8]
    browser.press("Enter", "End", "ArrowUp", "ArrowLeft")
    assert browser.evaluate(VISIBLE_ROWS) == list(range(9))
    assert browser.evaluate("document.activeElement.dataset.node") == "3"


def test_names_stay_text(browser, visit):
    visit(hostile())
    assert browser.evaluate("document.scripts.length") == 2
    for part in ("#outline", "#importance", "#details"):
        assert [text for text in HOSTILE if printable(text) not in browser.text(part)] == []


def test_the_end_of_a_long_chain(browser, visit):
    visit(chain(700))
    browser.click("#expand")
    browser.click('#outline [data-node="1399"]')
    assert browser.text("#details dd") == "698.5 < x ≤ 699.5"


@pytest.mark.parametrize(
    "tree", [mixed(1, 3), mixed(2, 15), mixed(3, 200), mixed(4, 15, classes=0), mixed(5, 30, classes=10), hostile()]
)
def test_no_text_in_the_picture_overlaps_or_is_clipped(browser, visit, tree):
    visit(tree, "tree.svg")
    assert browser.evaluate("document.querySelectorAll('g').length") == len(tree["nodes"])
    assert browser.evaluate(MISPLACED_TEXT) == []
