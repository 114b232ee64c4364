"""The base model of the tables in `rubric.toml`, and their type for points."""

from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator


def _exact(points: Any) -> Fraction:
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < 1e6:
        raise ValueError("points must be a number, 0 or more")
    exact = Fraction(str(points))
    if (exact * 100).denominator != 1:
        raise ValueError("points may have two decimals at most")
    return exact


ExactPoints = Annotated[Fraction, PlainValidator(_exact)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)
