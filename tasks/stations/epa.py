"""What is particular to the US EPA's AirData files."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from airpollution.arrays import Mask, categorical, numbers, recode, with_columns
from airpollution.layout import Derive, Filter
from airpollution.runs import distinct_keys
from airpollution.tasks.stations.pieces import Kind
from airpollution.tasks.stations.steps import matches

_SITE_PARTS = {"state code": 2, "county code": 3, "site number": 4}
_ONE_HOUR, _EIGHT_HOURS = r"1 hour", r"8 hr .*"


def _digits(code: str, width: int) -> str:
    """Old downloads write `06-037-1103`, spreadsheets drop the first zero, and pandas adds `.0`."""
    return code.replace("-", "").removesuffix(".0").zfill(width)


def _padded_site(batch: pa.RecordBatch) -> pa.RecordBatch:
    return with_columns(batch, site=recode(batch["site"], lambda code: _digits(code, 9)))


def _joined_site(batch: pa.RecordBatch) -> pa.RecordBatch:
    """The nine digits by which the daily downloads know a site."""
    parts = [batch[name] for name in _SITE_PARTS]
    sizes = [len(part.dictionary) for part in parts]
    keys, rows = distinct_keys(np.ravel_multi_index([numbers(p.indices) for p in parts], sizes))
    digits = [
        [_digits(code, width) for code in part.dictionary.take(codes).to_pylist()]
        for part, width, codes in zip(
            parts, _SITE_PARTS.values(), np.unravel_index(keys, sizes), strict=True
        )
    ]
    sites = pa.array(["".join(codes) for codes in zip(*digits, strict=True)])
    return with_columns(batch, site=categorical(rows.astype(np.int32), sites))


def _leaves_out_events(batch: pa.RecordBatch) -> Mask:
    return matches(batch, "event type", r".*excluded")


def _is_partial(batch: pa.RecordBatch) -> Mask:
    if "observation percent" not in batch.schema.names:
        return np.zeros(len(batch), bool)
    return numbers(batch["observation percent"]) < 75


def _daily_statistics(batch: pa.RecordBatch) -> pa.RecordBatch:
    """A summary of hours gives a mean and a maximum. One of 8-hour means gives only a maximum."""
    of_hours, of_windows = (matches(batch, "duration", of) for of in (_ONE_HOUR, _EIGHT_HOURS))
    highest = numbers(batch["value_highest"])
    return with_columns(
        batch.drop_columns("duration"),
        value=np.where(of_windows, highest, numbers(batch["value"])),
        kind=np.where(of_windows, Kind.MAX_8H, Kind.MEAN).astype(np.int8),
        value_highest=np.where(of_hours, highest, np.nan),
        kind_highest=np.full(len(batch), Kind.MAX_1H, np.int8),
    )


DOWNLOAD_STEPS = (Derive(_padded_site),)
SITE_STEPS = (Derive(_joined_site),)
DAILY_STEPS = (
    # Such a day also has a row that includes the fire or dust storm, which is what people breathed.
    Filter("a summary that leaves out exceptional events", _leaves_out_events),
    Filter("a summary of under 75% of the day", _is_partial),
    Filter("a summary of 3-hour or 5-minute values", lambda b: matches(b, "duration", "[35] .*")),
    Derive(_joined_site),
    Derive(_daily_statistics),
)
