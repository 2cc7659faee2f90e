"""Rates and means over many runs, each with its 95% confidence interval."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rlca.evaluation.duties import DUTIES
from rlca.evaluation.pilotage import CHANNEL_RULES
from rlca.evaluation.scoring import Verdict

CONFIDENCE = 0.95
ALL_SUITES = "all suites"

_NOT_UNSAFE = (*DUTIES, *CHANNEL_RULES, "missed_a_waypoint", "left_a_gap", "left_the_station")

_TAIL = (1 - CONFIDENCE) / 2


class Run(NamedTuple):
    """What is kept of every run. `margin` is the closest approach, in safe distances."""

    suite: str
    scenario: str
    policy: str
    faults: tuple[str, ...]
    duties: tuple[str, ...]
    duties_held: int
    margin: float
    time_ratio: float | None
    distance_ratio: float | None
    rudder_deg_per_min: float
    decisions: int
    interventions: int
    unjudged: int = 0

    @classmethod
    def of(cls, suite: str, scenario: str, policy: str, verdict: Verdict, decisions: int, interventions: int) -> Self:
        duties, margin = verdict.duties, verdict.margin
        return cls(
            suite=suite,
            scenario=scenario,
            policy=policy,
            faults=verdict.faults,
            duties=tuple(duty for duty, _ in duties),
            duties_held=sum(held for _, held in duties) if margin >= 1 else 0,
            margin=margin,
            time_ratio=verdict.time_ratio,
            distance_ratio=verdict.distance_ratio,
            rudder_deg_per_min=verdict.rudder_deg_per_min,
            decisions=int(decisions),
            interventions=int(interventions),
            unjudged=verdict.unjudged,
        )

    @property
    def arrived_clear(self) -> bool:
        """Whether every steered boat arrived and kept her distance, whatever became of her duties."""
        return all(fault in _NOT_UNSAFE for fault in self.faults)

    @property
    def rank(self) -> tuple[int, float, str, str]:
        """Sorts the worst first: too close, then not arrived, then a duty broken; the closest first within each."""
        grade = 0 if self.margin < 1 else 1 if not self.arrived_clear else 2 if self.faults else 3
        return grade, self.margin, self.suite, self.scenario


@dataclass(frozen=True)
class Rate:
    """`count` runs `of` so many, with the exact (Clopper–Pearson) interval of their share."""

    count: int
    of: int
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Mean:
    """A mean with Student's interval, which a single run does not have."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Summary:
    """One policy on one suite. `rules` has, for each duty, the runs that held it among those that owed it.

    `unjudged` counts the targets that brought a risk of collision, but no duty that could fairly be judged.
    """

    suite: str
    policy: str
    runs: int
    clean: Rate
    arrived_clear: Rate
    too_close: Rate
    not_arrived: Rate
    faults: dict[str, int]
    rules: dict[str, Rate]
    duties: int
    duties_held: int
    unjudged: int
    least_margin: float | None
    time_ratio: Mean | None
    distance_ratio: Mean | None
    rudder_deg_per_min: Mean | None
    guard_share: Mean | None


def rate(count: int, of: int) -> Rate:
    """The share of `count` in `of` independent runs."""
    from scipy.special import betaincinv

    low = float(betaincinv(count, of - count + 1, _TAIL)) if count else 0.0
    high = float(betaincinv(count + 1, of - count, 1 - _TAIL)) if count < of else 1.0
    return Rate(count, of, count / of, low, high)


def mean(totals: Sequence[float], sizes: Sequence[float] | None = None) -> Mean | None:
    """The mean of one figure a run, which is never negative. With `sizes`, it is the ratio of the two sums.

    The run is the unit of sampling even then, since the decisions within one are far from independent.
    """
    from scipy.special import stdtrit

    weights = np.ones(len(totals)) if sizes is None else np.array(sizes, float)
    if not weights.any():
        return None
    value, runs = math.fsum(totals) / float(weights.sum()), len(totals)
    if runs == 1:
        return Mean(value, None, None)
    error = np.std(np.array(totals) - value * weights, ddof=1) / (weights.mean() * math.sqrt(runs))
    reach = float(stdtrit(runs - 1, 1 - _TAIL) * error)
    return Mean(value, max(0.0, value - reach), value + reach)


def summarise(runs: Iterable[Run]) -> list[Summary]:
    """A summary for each suite and policy, then one for each policy over all suites if there are several."""
    groups, totals = defaultdict(list), defaultdict(list)
    for run in runs:
        groups[run.suite, run.policy].append(run)
        totals[ALL_SUITES, run.policy].append(run)
    wanted = [*groups.items(), *(totals.items() if len(groups) > len(totals) else ())]
    return [_summary(suite, policy, group) for (suite, policy), group in wanted]


def _summary(suite: str, policy: str, runs: list[Run]) -> Summary:
    faults = Counter(fault for run in runs for fault in run.faults)
    owed = Counter(duty for run in runs for duty in set(run.duties))
    least_margin = min(run.margin for run in runs)
    return Summary(
        suite=suite,
        policy=policy,
        runs=len(runs),
        clean=rate(sum(not run.faults for run in runs), len(runs)),
        arrived_clear=rate(sum(run.arrived_clear for run in runs), len(runs)),
        too_close=rate(faults["too_close"], len(runs)),
        not_arrived=rate(faults["not_arrived"], len(runs)),
        faults=dict(faults),
        rules={duty: rate(owed[duty] - faults[duty], owed[duty]) for duty in DUTIES if owed[duty]},
        duties=sum(len(run.duties) for run in runs),
        duties_held=sum(run.duties_held for run in runs),
        unjudged=sum(run.unjudged for run in runs),
        least_margin=least_margin if math.isfinite(least_margin) else None,
        time_ratio=mean([run.time_ratio for run in runs if run.time_ratio is not None]),
        distance_ratio=mean([run.distance_ratio for run in runs if run.distance_ratio is not None]),
        rudder_deg_per_min=mean([run.rudder_deg_per_min for run in runs]),
        guard_share=mean([run.interventions for run in runs], [run.decisions for run in runs]),
    )
