"""Between the core's records and messages. They share their field names."""

from operator import attrgetter
from typing import Any

import numpy as np

from rlca.state import Record, Records


def to_messages(message_type: Any, records: Records) -> list[Any]:
    names = records.dtype.names or ()
    return [message_type(**dict(zip(names, row, strict=True))) for row in records.tolist()]


def to_message(message_type: Any, record: Record) -> Any:
    return message_type(**dict(zip(record.dtype.names, record.item(), strict=True)))


def to_records(dtype: np.dtype[Any], messages: list[Any]) -> Records:
    return np.array(list(map(attrgetter(*dtype.names or ()), messages)), dtype)


def to_record(dtype: np.dtype[Any], message: Any) -> Record:
    return to_records(dtype, [message])[0]
