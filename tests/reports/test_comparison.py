from rlca.cli import main


def test_eval_compares_policies_and_links_to_the_worst_runs(page, tmp_path):
    assert main(["eval", "head_on", "crossing_give_way", "--policy", "vo,hold", "--out", str(tmp_path)]) == 0
    page.goto((tmp_path / "report.html").as_uri())
    clean = page.locator(".suite").first.locator("tr", has_text="Clean").locator("td").all_inner_texts()
    assert [cell.split()[0] for cell in clean] == ["2/2", "0/2"]

    page.locator(".worst section", has_text="Worst runs of hold").get_by_role("link", name="head_on").click()
    page.wait_for_function("() => window.report")
    assert page.text_content("#outcome").startswith("too close")
    verdict = page.locator("#verdicts td").all_text_contents()
    assert verdict[2] == "head-on: give way" and verdict[7].startswith("too close, Rules 8")

    page.go_back()
    page.locator(".worst section", has_text="Worst runs of vo").get_by_role("link", name="head_on").click()
    page.wait_for_function("() => window.report")
    assert page.inner_text("h1") == "head_on"
    assert "give way to Target 1: " in page.inner_text("#timeline") and "to starboard" in page.inner_text("#timeline")
