"""The core's Decision as a message. The way back, which bags need too, is in `rlca.recording.decisions`."""

from dataclasses import asdict

from rlca.decision.answers import Decision
from rlca.recording.decisions import ARRAYS, PLAIN
from rlca_interfaces import msg
from rlca_ros.convert import to_message


def to_decision_message(decision: Decision, traffic: msg.Traffic) -> msg.Decision:
    """The answer to `traffic`."""
    return msg.Decision(
        tick=traffic.tick,
        time_s=traffic.own.time_s,
        origin=traffic.origin,
        order=to_message(msg.Order, decision.order),
        progress=msg.Progress(**asdict(decision.progress)),
        **{name: getattr(decision, name) for name in PLAIN},
        **{name: getattr(decision, name).tolist() for name in ARRAYS},
    )
