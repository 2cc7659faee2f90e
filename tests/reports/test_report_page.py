import numpy as np
from matplotlib.image import imread

from rlca.assessment.figure import write_figure
from rlca.assessment.logbook import Logbook
from rlca.assessment.report import write_report

SCRIPT = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'>"
SHIPS = [(SCRIPT, -20, 605, 0, -5), ("=1+1", 600, 400, -5, 0), ("$\\oops$", 5000, 0, 0, 5)]
CHART = "document.getElementById('chart').toDataURL()"


def show(page, book, folder):
    page.goto(write_report(book, folder / "report.html").as_uri())
    page.wait_for_function("() => window.report")


def test_scrubbing_and_playing_move_every_instrument(page, logbook_of, tmp_path):
    show(page, logbook_of(SHIPS, route=np.array([[0, 600]])), tmp_path)
    assert page.locator(".panels h2").count() == 6
    at_closest = page.evaluate(CHART)
    page.fill("#scrub", "10")
    assert page.evaluate(CHART) != at_closest
    assert [page.inner_text(f"#{name}") for name in ("clock", "heading", "sog")] == ["00:10", "000°", "9.7 kn"]
    first = page.locator("#traffic tr").first.locator("td").all_inner_texts()
    assert first[:4] == ["give way", "505 m", "358°", "20 m"]

    page.click("#timeline li.danger")
    assert page.evaluate("report.elapsed") == 60.5
    page.select_option("#rate", "300")
    page.click("#play")
    page.wait_for_function("() => document.getElementById('clock').textContent === '02:00'")

    by_day = page.evaluate(CHART)
    page.click("#theme")
    assert page.evaluate(CHART) != by_day


def test_names_stay_text_in_the_page_and_its_exports(page, logbook_of, tmp_path):
    book = logbook_of(SHIPS)
    book.title = SCRIPT
    book.note(5, SCRIPT, "fault")
    show(page, book, tmp_path)
    assert page.evaluate("window.ran") is None
    for place in ("h1", "#verdicts th", "#traffic th", "#legend span", "#timeline b"):
        assert SCRIPT in page.locator(place).all_text_contents()
    with page.expect_download() as table:
        page.click("#save-csv")
    assert "\n'=1+1," in table.value.path().read_text()
    with page.expect_download() as picture:
        page.click("#save-png")
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_log_shows_clock_times(page, logbook_of, tmp_path):
    show(page, logbook_of(SHIPS, start_s=1_781_524_800.0, utc=True), tmp_path)
    page.fill("#scrub", "30")
    assert page.inner_text("#clock") == "12:00:30"


def test_reports_of_nothing_and_of_a_shore_feed_open(page, pictures, tmp_path):
    book = Logbook("shore")
    show(page, book, tmp_path)
    assert page.text_content("#outcome") == "no targets"
    for own, tracks, _, identities in pictures(SHIPS, 20):
        book.add(None, tracks, None, None, identities, time_s=own["time_s"])
    show(page, book, tmp_path)
    assert (page.inner_text("#heading"), page.locator("#traffic tr").count()) == ("–", 3)


def test_the_figure_shows_each_target_in_her_colour(logbook_of, tmp_path):
    pixels = imread(write_figure(logbook_of(SHIPS), tmp_path / "run.png"))
    colours = {
        bytes(pixel).hex()
        for pixel in np.unique((pixels[..., :3] * 255).round().astype("u1")[::2, ::2].reshape(-1, 3), axis=0)
    }
    assert {"0b5fc4", "c94f00", "00795a"} <= colours
