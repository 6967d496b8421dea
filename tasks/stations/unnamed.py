"""The site of a file that has no column of sites."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from functools import partial

import pyarrow as pa

from airpollution.arrays import constant, recode, with_columns
from airpollution.errors import InputError
from airpollution.evidence import question
from airpollution.layout import Column, Header

_SUFFIXES = re.compile(r"(\.(csv|tsv|txt|dat|gz|bz2|xz|zst))+$", re.IGNORECASE)


def site_above(header: Header) -> str | None:
    """The site that a line above the header names, as in `Station,Anand Vihar`."""
    for line in header.preamble:
        if named := re.match(r'"?(?:station|site)(?: name)?"? *[,;:\t][,;\t ]*(.+)', line, re.I):
            return next(csv.reader([named[1]]))[0].strip(" ;\t") or None
    # UK-AIR writes the name alone, above the site's first column.
    if any("uk-air" in line.lower() for line in header.preamble):
        names = [cell for cell in next(csv.reader(header.preamble[-1:])) if cell.strip()]
        return names[0] if len(names) == 1 and header.preamble[-1].startswith(",") else None
    return None


def with_site(name: str | None, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Give every row this site or, with none, the name of its file."""
    if name:
        return with_columns(batch, site=constant(name, len(batch)))
    return with_columns(batch, site=recode(batch["site"], partial(_SUFFIXES.sub, "")))


def check_one_site(header: Header, keys: Iterable[Column]) -> None:
    """Different rows for the same times are several sites, which must not be averaged."""
    places = [at for column in keys for at in column.positions(header.names)]
    if _has_rival_rows(header, *places):
        raise InputError(
            f"{header.file} has several rows for each time, and no column of sites; name that "
            "column with --site-column or, if all rows are of one site, name it with --site"
        )


@question
def _has_rival_rows(header: Header, *keys: int) -> bool:
    return 0 < 2 * header.distinct(*keys) <= len(set(map(tuple, header.sample)))
