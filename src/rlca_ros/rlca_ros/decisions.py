"""Between the core's Decision and its message."""

import numpy as np

from rlca.decision.navigator import Decision
from rlca.state import ORDER
from rlca_interfaces import msg
from rlca_ros.convert import to_message, to_record

_PLAIN = ("action", "proposed", "guarded", "reason", "target_id", "rule", "waypoint", "arrived")
_ARRAYS = {"observation": np.float32, "q_values": np.float32, "mask": np.bool_}


def to_decision_message(decision: Decision, traffic: msg.Traffic) -> msg.Decision:
    """The answer to `traffic`."""
    return msg.Decision(
        tick=traffic.tick,
        time_s=traffic.own.time_s,
        origin=traffic.origin,
        order=to_message(msg.Order, decision.order),
        **{name: getattr(decision, name) for name in _PLAIN},
        **{name: getattr(decision, name).tolist() for name in _ARRAYS},
    )


def to_decision(message: msg.Decision) -> Decision:
    fields = {name: getattr(message, name) for name in _PLAIN}
    fields |= {name: np.array(getattr(message, name), kind) for name, kind in _ARRAYS.items()}
    return Decision(order=to_record(ORDER, message.order), **fields)
