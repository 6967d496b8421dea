"""Finding input, unpacking it, and refusing what cannot be read."""

import bz2
import gzip
import hashlib
import io
import os
import subprocess
import sys
import zipfile
import zlib

import fsspec
import pyarrow as pa
import pytest

from airpollution import Column, Derive, Filter, InputError, Layout, Reject
from airpollution.reading import checksum
from tests.engine.support import READINGS, filtered, read, rejects

HEADER = b"day,place,value\n"
TEXT = HEADER + b"".join(b"2024-01-01,a,%d\n" % n for n in range(2000))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


PACKED = {
    "a.csv.gz": gzip.compress(TEXT),
    "a.csv.bz2": bz2.compress(TEXT),
    "a.csv.zst": pa.compress(TEXT, "zstd", asbytes=True),
    "a.ZIP": zipped({"d/a.csv": TEXT, "readme.md": "Hello", "__MACOSX/d/._a.csv": "\0"}),
    "misnamed.csv": gzip.compress(TEXT),
}


@pytest.mark.parametrize("name", PACKED)
def test_compressed_files(write, name):
    rows, _ = read(write(PACKED[name], name), split_size=1000)
    assert [row[2] for row in rows] == list(range(2000))


@pytest.mark.parametrize("name", PACKED)
def test_a_truncated_archive_is_an_error(write, name):
    with pytest.raises(InputError, match=name):
        read(write(PACKED[name][:-9], name))


def test_a_long_stream_keeps_true_line_numbers(write):
    rows = b'2024-01-01,"a\nb",1\n' * 200_000
    path = write(gzip.compress(HEADER + rows + b"bad\n" + rows + b"worse\n", 1), "a.csv.gz")
    found, results = read(path, Layout(Column("value", int)), split_size=1)
    assert len(found) == 400_000
    assert rejects(results, "line", "text") == [(400_002, "bad"), (800_003, "worse")]


@pytest.mark.parametrize("content", [TEXT, PACKED["a.csv.gz"], PACKED["a.ZIP"]], ids=len)
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert len(read("-")[0]) == 2000


def test_a_folder_as_hadoop_or_a_publisher_leaves_it(write, tmp_path):
    write(HEADER + b"2024-01-01,a,1\nbad\n2024-01-01,a,2", "x/part-00000")
    write(HEADER + b"2024-01-01,a,3\n\nworse\n", "y/part-00000")
    write(b"value;place;day\n4;a;1 Jan 2024\n", "other.txt")
    for name in ("_SUCCESS", ".part-00000.crc", "README.txt"):
        write("", name)
    os.symlink(tmp_path / "other.txt", tmp_path / "again.txt")
    rows, results = read([tmp_path, tmp_path / "other.txt", f"{tmp_path}/*/part-*"])
    assert sorted(row[2] for row in rows) == [1, 2, 3, 4]
    assert rejects(results, "file", "line") == [("x/part-00000", 3), ("y/part-00000", 4)]
    assert "README.txt" in results.manifest.notes[0]


@pytest.mark.parametrize("url", ["memory://in", "memory://in/", "memory://in/**/*.csv"])
def test_urls(url):
    fsspec.filesystem("memory").pipe({"/in/a.csv": TEXT, "/in/b/c.csv": TEXT, "/in/_SUCCESS": b""})
    assert len(read(url, split_size=10_000)[0]) == 4000


def test_steps_are_counted_for_each_file(write, tmp_path):
    write(HEADER + b"2024-01-01,a,1\n2024-01-01,a,-1\n2024-01-01,a,NA\n", "a.csv")
    write(HEADER + b"2024-01-01,a,-999\n2024-01-01,a,2\n2024-01-01,a,500\n", "b.csv")
    layout = Layout(
        Column("value", float, missing=[-999], if_missing="filter"),
        file_column="file",
        steps=[
            Filter("negative", lambda batch: batch["value"].to_numpy() < 0),
            Reject("too high", lambda batch: batch["value"].to_numpy() > 100),
            Derive(lambda batch: batch.select(["file", "value"])),
        ],
    )
    rows, results = read(tmp_path, layout)
    assert rows == [("a.csv", 1), ("b.csv", 2)]
    assert filtered(results) == {"missing value": 1, "negative": 1}
    assert rejects(results, "file", "line", "reason") == [("b.csv", 4, "too high")]
    assert results.arrow("inputs")["filtered"].to_pylist() == [2, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (HEADER, "no valid row"),
        (bytes(range(256)) * 9, "is binary"),
        (zipped({"[Content_Types].xml": ""}), "is a workbook; save the sheet as CSV"),
        (b"a,b\n1,2\n", r"not recognised: line 1 is 'a,b'.*day, place, value"),
        (HEADER + b"2024-01-01,a,1\nx,a,1\ny,a,1\n", "2 of 3 rows rejected.*line 3: day: 'x'"),
        (b"x," * 30_000 + b"\n", "more columns than the limit"),
        (TEXT + b"2024-01-01," + b"a" * 2**21 + b",1\n", "line 2,002: the record is longer"),
        (HEADER + b'2024-01-01,"a,1\n' + TEXT * 99, "line 2: a quote opens a cell"),
        (TEXT + b'2024-01-01,"a,1\n2024-01-01,"b",1\n', "line 2,002: a quote opens a cell"),
        (TEXT + b'2024-01-01,a,"1', "line 2,002: a quote opens a cell"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("split_size", [None, 300_000])
def test_refusals_name_the_file_and_the_cause(write, content, message, split_size):
    with pytest.raises(InputError, match=f"^input.csv.*{message}"):
        read(write(content), split_size=split_size)


def test_missing_input(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="no file matches"):
        read(tmp_path / "*.csv")
    with pytest.raises(InputError, match="holds no data files"):
        read(tmp_path)


def test_strict_allows_no_reject(write):
    with pytest.raises(InputError, match=r"strict.*line 2,002"):
        read(write(TEXT + b"bad\n"), strict=True)


def test_a_file_that_changes_while_it_is_read(write):
    path = write(TEXT)

    def append(batch):
        with path.open("ab") as file:
            file.write(b"2024-01-01,a,1\n")
        return batch

    with pytest.raises(InputError, match="changed while it was read"):
        read(path, READINGS.extended(steps=[Derive(append)]), split_size=5000)


@pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files and ru_maxrss in KiB")
def test_two_gigabytes_with_no_line_end_are_refused_in_little_memory(write):
    path = write(TEXT + b"1" * 2**21)
    os.truncate(path, 2 << 30)
    script = (
        "import resource, sys, pytest; from tests.engine.support import read\n"
        "with pytest.raises(Exception, match='longer than the limit'): read(sys.argv[1])\n"
        "assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 1 << 20"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 0


@pytest.mark.parametrize("split_size", [None, 3000])
def test_checksums_agree_with_the_standard_tools(write, tmp_path, monkeypatch, split_size):
    def stored():
        _, results = read(write(TEXT), out=tmp_path / "out", split_size=split_size)
        return results.arrow("inputs")["checksum"].to_pylist()

    assert stored() == [f"sha256:{hashlib.sha256(TEXT).hexdigest()}"]
    monkeypatch.setattr(checksum, "LARGEST_SHA256", 100)
    assert stored() == [f"crc32:{zlib.crc32(TEXT):08x}"]


@pytest.mark.parametrize("at", [12, -20, -6], ids=["first block", "last block", "checksum"])
def test_a_gzip_file_with_a_damaged_byte(write, at):
    content = bytearray(PACKED["a.csv.gz"])
    content[at] ^= 0xFF
    with pytest.raises(InputError, match=r"a\.csv\.gz cannot be read"):
        read(write(bytes(content), "a.csv.gz"))
