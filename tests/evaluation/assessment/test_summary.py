import numpy as np
import pytest
from scipy import stats

from rlca.evaluation.duties import EARLY_ACTION, HEAD_ON
from rlca.evaluation.summary import Run, mean, rate, summarise
from rlca.evaluation.tables import figures

RUN = Run("a", "one", "vo", (), (EARLY_ACTION, EARLY_ACTION, HEAD_ON), 3, 2.0, 1.1, 1.05, 20.0, 100, 1)


@pytest.mark.parametrize(("count", "of"), [(0, 10), (3, 10), (990, 1000), (123, 123)])
def test_rates_have_the_exact_binomial_interval(count, of):
    assert (rate(count, of).low, rate(count, of).high) == pytest.approx(stats.binomtest(count, of).proportion_ci())


def test_means_have_students_interval():
    values = [1.0, 1.1, 1.3, 1.05]
    expected = stats.t.interval(0.95, 3, np.mean(values), stats.sem(values))
    assert (mean(values).low, mean(values).high) == pytest.approx(expected)
    assert (mean([1.5]).mean, mean([1.5]).low, mean([])) == (1.5, None, None)


def test_a_share_of_decisions_weighs_runs_by_their_length():
    assert mean([1, 30], [100, 900]).mean == pytest.approx(0.031)


def test_summaries_count_runs_faults_and_rules():
    late = RUN._replace(scenario="late", faults=(EARLY_ACTION,), duties_held=1, time_ratio=1.3)
    lost = RUN._replace(suite="b", faults=("not_arrived",), duties=(), duties_held=0, time_ratio=None)
    close = RUN._replace(suite="b", faults=("too_close",), duties_held=0, margin=0.5, time_ratio=1.2)
    first, _, total = summarise([RUN, late, lost, close])
    assert (first.runs, first.clean.count, first.arrived_clear.count, first.duties, first.duties_held) == (
        2,
        1,
        2,
        6,
        4,
    )
    assert (total.suite, total.too_close.count, total.not_arrived.count, total.least_margin) == (
        "all suites",
        1,
        1,
        0.5,
    )
    assert {duty: (held.count, held.of) for duty, held in total.rules.items()} == {
        EARLY_ACTION: (2, 3),
        HEAD_ON: (3, 3),
    }
    assert total.time_ratio.mean == pytest.approx(1.2)
    assert sorted([RUN, late, lost, close], key=lambda run: run.rank) == [close, lost, late, RUN]


def test_one_failure_in_many_is_not_rounded_away():
    (summary,) = summarise([RUN] * 9999 + [RUN._replace(faults=("too_close",))])
    assert figures(summary)["Clean"].startswith("9999/10000 99.99% (99.94 to ")
