"""Between the core's records and messages. They share their field names."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import numpy as np

from rlca.sensing.picture import Identity
from rlca.state import Record, Records
from rlca_interfaces import msg


def to_messages(message_type: Any, records: Records) -> list[Any]:
    names = records.dtype.names or ()
    return [message_type(**dict(zip(names, row, strict=True))) for row in records.tolist()]


def to_message(message_type: Any, record: Record) -> Any:
    return message_type(**dict(zip(record.dtype.names, record.item(), strict=True)))


def to_records(dtype: np.dtype[Any], messages: list[Any]) -> Records:
    return np.array(list(map(attrgetter(*dtype.names or ()), messages)), dtype)


def to_record(dtype: np.dtype[Any], message: Any) -> Record:
    return to_records(dtype, [message])[0]


def to_tracks(tracks: Records, identities: Mapping[int, Identity], reported: Records | None) -> list[msg.Track]:
    messages = to_messages(msg.Track, tracks)
    ages_s = [0.0] * len(tracks) if reported is None else reported["age_s"].tolist()
    for message, age_s in zip(messages, ages_s, strict=True):
        mmsi, radar_id, name, message.length_assumed = identities.get(message.id, Identity())
        message.mmsi, message.radar_id, message.name = mmsi or 0, -1 if radar_id is None else radar_id, name or ""
        message.age_s = age_s
    return messages


def to_identities(tracks: list[msg.Track]) -> dict[int, Identity]:
    return {
        track.id: Identity(
            track.mmsi or None, None if track.radar_id < 0 else track.radar_id, track.name or None, track.length_assumed
        )
        for track in tracks
    }
