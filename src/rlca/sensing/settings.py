"""What fusion needs to be told."""

from typing import Any, Self

from pydantic import Field

from rlca.defaults import Sensors
from rlca.documents import Document
from rlca.sensing.reports import Latitude, Longitude


class FusionSettings(Document):
    origin: tuple[Latitude, Longitude] | None = Field(
        default=None, description="the frame's latitude and longitude; without it, the first position heard"
    )
    accuracy: Sensors = Field(default="realistic", description="the instruments' noise figures")
    own_mmsi: int = Field(default=0, ge=0, le=999_999_999, description="never a target; 0 takes it from VDO")
    compass_offset_deg: float = Field(default=0.0, ge=-180, le=180, description="added to every compass reading")
    variation_deg: float | None = Field(
        default=None, ge=-180, le=180, description="east positive; overrules what instruments send"
    )
    antenna_forward_m: float = Field(default=0.0, ge=-500, le=500, description="of the GNSS, from the boat's centre")
    antenna_starboard_m: float = Field(default=0.0, ge=-100, le=100, description="of the GNSS, from the boat's centre")
    reference_speed_mps: float | None = Field(default=None, gt=0, description="this and the next three: the hull's")
    k_per_s: float | None = Field(default=None, gt=0)
    t_s: float | None = Field(default=None, gt=0)
    alpha_s2_per_rad2: float | None = Field(default=None, ge=0)
    links: tuple[str, ...] = Field(default=(), description="the links that health lists even if they are never heard")

    @classmethod
    def aboard(cls, vessel: Document, **others: Any) -> Self:
        """With the hull, and the compass and antenna offsets, of a vessel file."""
        return cls(**vessel.model_dump(include=set(cls.model_fields)), **others)
