"""What the boat is to do while the decision stage steers her, and what she does when something is lost."""

from rlca.navigation.progress import Progress, Task

CIRCLING = "circling with a hand on the throttle: take the helm"

_UNDER_WAY = {
    Task.ROUTE: "following the route",
    Task.RESUME: "following the route",
    Task.HOLD: "holding station",
    Task.HOME: "going home",
}
_HOLDING = {Task.HOLD: "holding station", Task.HOME: "holding station at home"}


class Tasking:
    """The `task`, and the `cause` of it if that was not the operator's command."""

    def __init__(self) -> None:
        self.task, self.cause = Task.ROUTE, ""
        self._lost: set[str] = set()

    def assign(self, task: Task, cause: str = "") -> None:
        self.task, self.cause = task, cause

    def see_losses(self, losses: dict[str, tuple[str, Task]]) -> bool:
        """Take each lost thing's problem and chosen task. Only a new loss changes the task: returns whether one did.

        Holding comes before going home, since a boat that must not move for one reason must not move at all.
        """
        is_new, self._lost = bool(losses.keys() - self._lost), set(losses)
        if not is_new:
            return False
        problem, task = min(losses.values(), key=lambda loss: loss[1] is not Task.HOLD)
        self.assign(task, problem)
        return True

    def is_answered(self, progress: Progress) -> bool:
        """Whether a decision was made for this task, and not for the one before."""
        return progress.task == self.task

    def reason(self, *, is_holding: bool) -> str:
        doing = _HOLDING.get(self.task, "holding station at a waypoint") if is_holding else _UNDER_WAY[self.task]
        return f"{self.cause}: {doing}" if self.cause else doing
