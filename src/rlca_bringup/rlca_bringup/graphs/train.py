"""The trainer, and with `world:=node` the world that it steps."""

from rlca_bringup.graph import Graph, Member, Plan
from rlca_ros.parameters import Parameters, TrainerParameters


def prepare(plan: Plan) -> None:
    if plan.settings["trainer"]["world"] != "node":
        del plan.members["world"]


GRAPH = Graph(
    name="train",
    summary="Train the policy that the arguments describe, then end. With none, wait for goals of the Train action.",
    members=(
        Member("trainer", TrainerParameters, tuple(TrainerParameters.__annotations__)),
        Member("world", Parameters),
    ),
    prepare=prepare,
)
