"""docs/tutorials/day-at-work.md, by its own command."""

import re
import shlex
from pathlib import Path

import numpy as np

from rlca.cli import main

ROOT = Path(__file__).parents[2]


def test_the_day_at_work_is_done_from_start_to_end(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/tutorials/day-at-work.md").read_text(encoding="utf-8")
    assert (ROOT / "examples/day_at_work.yaml").read_text(encoding="utf-8").partition("\n")[2] in page
    monkeypatch.chdir(ROOT)
    main([*shlex.split(re.search(r"(?m)^\./run rlca (sim .*) --out", page)[1]), "--out", str(tmp_path)])
    said = capsys.readouterr().out
    assert "Lines: 4, 100% covered. Gaps: none." in said
    assert not re.search("(?i)too close|aground|not arrive|missed|left the", said), said

    track = np.loadtxt(tmp_path / "own.csv", delimiter=",", skiprows=1)
    mouth = track[np.abs(track[:, 2] + 130) < 5]
    passes = mouth[np.abs(mouth[:, 1] - 15) < 150, 0]
    assert np.ptp(passes) > 0.8 * track[-1, 0]  # Out between the breakwaters, and back in.
    assert np.hypot(*(track[-1, 1:3] - track[0, 1:3])) < 30
