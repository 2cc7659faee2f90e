import csv

import numpy as np
import pytest
import shapely
from matplotlib.image import imread

from rlca.assessment.figure import write_figure
from rlca.assessment.logbook import Logbook
from rlca.assessment.report import write_report
from rlca.navigation.area import Area
from rlca.navigation.chart import Chart, Mark
from rlca.navigation.progress import Progress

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
    assert "\n'=1+1," in table.value.path().read_text(encoding="utf-8-sig")
    with page.expect_download() as picture:
        page.click("#save-png")
    assert imread(picture.value.path()).shape[0] == page.evaluate("report.chart.canvas.height") + 50  # The title.


def test_the_saved_csv_is_the_pages_table(page, logbook_of, tmp_path):
    ships = [("ÆGIR", -20, 605, 0, -5), ("ÆGIR", 900, 400, -5, 0), ("FAR", 5000, 0, 0, 5)]
    book = logbook_of(ships, start_s=1_781_524_800.0, utc=True)
    book.identities[3] = book.identities[3]._replace(length_assumed=True)
    show(page, book, tmp_path)
    shown = page.eval_on_selector_all(".verdicts tr", "rows => rows.map(row => [...row.cells].map(c => c.textContent))")
    with page.expect_download() as table:
        page.click("#save-csv")
    saved = list(csv.reader(table.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [row[: len(shown[0])] for row in saved] == shown
    assert saved[1][:6] == ["ÆGIR 211000001", "211000001", "7 m", "head-on: give way", "20 m", "12:01:00"]
    assert saved[1][-3:] == ["20.0", "30.0", "2026-06-15"] and saved[3][2] == "7 m assumed"


def test_a_click_lights_its_own_line_of_the_timeline(page, logbook_of, tmp_path):
    book = logbook_of(SHIPS)
    for text in ("first", "second", "third"):
        book.note(30, text)
    show(page, book, tmp_path)
    page.click("#timeline li:has-text('first')")
    assert page.locator("#timeline .now span").all_inner_texts() == ["first"]


def test_on_a_phone_the_slider_is_wide_and_scrolling_keeps_the_moment(page, logbook_of, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    show(page, logbook_of(SHIPS), tmp_path)
    assert page.locator("#scrub").bounding_box()["width"] > 300
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    panel = page.locator(".u-over").first
    panel.scroll_into_view_if_needed()
    box, touch = panel.bounding_box(), page.context.new_cdp_session(page)
    for kind, up in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None)):
        points = [] if up is None else [{"x": box["x"] + 20, "y": box["y"] + 90 - up}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert page.evaluate("report.elapsed") == 60.5
    panel.tap(position={"x": box["width"] / 4, "y": 40})
    assert page.evaluate("report.elapsed") == pytest.approx(30, abs=2)


def test_land_shallows_and_marks_have_a_charts_colours_by_day_and_night(page, logbook_of, tmp_path):
    land, marks = shapely.box(200, -900, 900, 900), (Mark(-150.0, 100.0, "port", "red"),)
    chart = Chart(shapely.box(-900, -900, 100, 900), land, shapely.box(-900, -900, 900, 900), marks=marks)
    book = logbook_of([], area=Area([], [], chart=chart))
    show(page, book, tmp_path)
    colour_at = """([east, north]) => {
        const { chart } = report;
        return [...chart.pen.getImageData(chart.x(east), chart.y(north), 1, 1).data];
    }"""
    places = ([250, 300], [150, 300], [-100, 300], [-150, 100])
    assert [bytes(page.evaluate(colour_at, at)[:3]).hex() for at in places] == ["f1e0ad", "b5daf0", "f8fcfe", "d8232a"]
    page.click("#theme")
    assert max(page.evaluate(colour_at, places[0])[:3]) < 60
    assert {"f1e0ad", "b5daf0"} <= colours_in(write_figure(book, tmp_path / "run.png"))


def test_a_missions_lines_gaps_and_planned_route_are_shown_as_they_come(page, pictures, decision, tmp_path):
    book, way = Logbook("survey", np.array([[0, 600]])), np.array([0, 0, 80, 300, 0, 600], np.float32)
    for own, tracks, encounters, _ in pictures([], 120):
        run_m, is_blocked = min(own["north_m"], 400), own["north_m"] > 400
        activity, gaps = ("transit", (0, 400, 0, 600)) if is_blocked else ("line", ())
        progress = Progress("route", activity, 1, 1, -1.5, lines=1, lines_m=600, covered_m=run_m, gaps=gaps)
        book.add(own, tracks, encounters, decision(progress=progress, planned_route=way, arrived=own["time_s"] == 120))
    show(page, book, tmp_path)
    assert page.text_content("#outcome") == "left a gap"
    assert "200 m of a line is blocked" in page.inner_text("#timeline")
    page.fill("#scrub", "30")
    assert page.text_content("#progress").endswith("1.5 m to port; 0 of 1 lines run, 25% covered")
    assert page.evaluate("report.chart.scene.waters.way") == [[0, 0], [80, 300], [0, 600]]
    assert page.evaluate("report.data.work") == {"runs": [[0, 80, 0, 0, 0, 400]], "gaps": [[81, 81, 0, 400, 0, 600]]}
    assert page.locator(".panels h2").last.text_content().startswith("Cross-track")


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


def colours_in(picture):
    pixels = (imread(picture)[::2, ::2, :3] * 255).round().astype(int) @ [2**16, 2**8, 1]
    return {f"{pixel:06x}" for pixel in np.unique(pixels)}


def test_the_figure_shows_each_target_in_her_colour(logbook_of, tmp_path):
    assert {"0b5fc4", "c94f00", "00795a"} <= colours_in(write_figure(logbook_of(SHIPS), tmp_path / "run.png"))
