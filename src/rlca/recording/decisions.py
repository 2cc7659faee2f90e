"""Reading a Decision message, which looks the same whether ROS delivered it or a bag held it."""

from dataclasses import fields
from typing import Any

import numpy as np

from rlca.decision.answers import Decision
from rlca.navigation.progress import to_progress
from rlca.state import ORDER, blank

ARRAYS = {"observation": np.float32, "q_values": np.float32, "mask": np.bool_, "planned_route": np.float32}
PLAIN = tuple(field.name for field in fields(Decision) if field.name not in ("order", "progress", *ARRAYS))


def to_decision(message: Any) -> Decision:
    values = {name: getattr(message, name) for name in PLAIN if hasattr(message, name)}  # Older bags hold fewer.
    values |= {name: np.array(getattr(message, name, ()), kind) for name, kind in ARRAYS.items()}
    if hasattr(message, "progress"):
        values["progress"] = to_progress(message.progress)
    return Decision(order=blank(ORDER, **{name: getattr(message.order, name) for name in ORDER.names or ()}), **values)
