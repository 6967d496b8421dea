"""Checksums of inputs, for a report's provenance.

SHA-256 is what most people can check, but one task has to see the whole file for it. So a large
file has the CRC-32 that gzip and zip use, which can be put together from its splits.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from zlib_ng.zlib_ng import crc32

from airpollution.reading.sources import Source

LARGEST_SHA256 = 64 << 20
POLYNOMIAL = 0xEDB88320  # CRC-32's, with the lowest power in the highest bit


def is_large(source: Source) -> bool:
    return source.size > LARGEST_SHA256


def of_whole(source: Source, stored: bytes | None = None) -> str:
    if stored is not None and not is_large(source):
        return f"sha256:{hashlib.sha256(stored).hexdigest()}"
    with source.open() as file:
        digest, crc = hashlib.sha256(), 0
        while data := file.read(1 << 22):
            if is_large(source):
                crc = crc32(data, crc)
            else:
                digest.update(data)
    return f"crc32:{crc:08x}" if is_large(source) else f"sha256:{digest.hexdigest()}"


def of_range(above: bytes, records: bytes) -> tuple[int, int]:
    """The CRC and the length of a split, with any lines above its records."""
    return crc32(records, crc32(above)), len(above) + len(records)


def of_ranges(ranges: Iterable[tuple[int, int]]) -> str:
    """The checksum of a file, from the CRC and length of each range in turn."""
    total = 0
    for crc, length in ranges:
        # Appending n bytes multiplies the CRC so far by x^(8n).
        power = 1 << 23
        while length:
            if length & 1:
                total = _product(total, power)
            power = _product(power, power)
            length >>= 1
        total ^= crc
    return f"crc32:{total:08x}"


def _product(first: int, second: int) -> int:
    product = 0
    for bit in range(31, -1, -1):
        if first >> bit & 1:
            product ^= second
        second = second >> 1 ^ (POLYNOMIAL if second & 1 else 0)
    return product
