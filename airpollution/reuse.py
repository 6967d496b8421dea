"""Which partitions and reduced groups of an earlier run still stand.

A partition stands if each of its splits is part of this run too, with the same file identity,
options and code. Anything that cannot be proved the same is read again.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from airpollution.ledger import counted
from airpollution.reading.reader import Reader
from airpollution.reading.splits import Split, grouped
from airpollution.store import Draft

if TYPE_CHECKING:
    from airpollution.shuffle import Files, Group, Reducer

PACKAGES = ("airpollution", "airpollution.tasks")
Splits = tuple[Split, ...]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@cache
def code_version() -> str:
    """The code that makes partial results. A version number would miss a change in a checkout."""
    found = hashlib.sha256(f"{pa.__version__} {np.__version__}".encode())
    package, tasks = (Path(import_module(name).__path__[0]) for name in PACKAGES)
    folders = (".", "methods", "pipelines", "reading")
    files = [file for folder in folders for file in (package / folder).glob("*.py")]
    files += [file for kind in ("py", "csv", "toml") for file in tasks.rglob(f"*.{kind}")]
    for file in sorted(files):
        found.update(file.read_bytes())
    return found.hexdigest()


class Plan:
    """The partitions of a run. Without a draft to keep them in, all are fresh."""

    def __init__(self, splits: Sequence[Split], reader: Reader, draft: Draft | None) -> None:
        self._draft = draft
        self._keys = _split_keys(splits, _method(draft)) if draft else {}
        reused = list(self._standing(draft)) if draft else []
        taken = {split for group in reused for split in group}
        fresh = grouped([split for split in splits if split not in taken], reader.split_size)
        self.reused = {self._key(group): group for group in reused}
        self.fresh = {
            self._key(group) if draft else str(index): group for index, group in enumerate(fresh)
        }
        # Judged before the files are read, since a write may come at any time after.
        self._provable = {
            key: [self._keys[split] for split in group]
            for key, group in (self.reused | self.fresh).items()
            if draft and all(split.source.is_settled() for split in group)
        }
        if draft and reused:
            files = {split.source.name for split in splits}
            again = {split.source.name for group in fresh for split in group}
            draft.note(
                f"Reused the stored results of {counted(len(files - again), 'unchanged file')}; "
                f"read {counted(len(again), 'file')}."
            )

    def keep(self, key: str, files: list[str]) -> None:
        """Make a partition's files part of the results, for the next run."""
        if self._draft and key in self._provable:
            self._draft.adopt(files)
            self._draft.manifest.partials[key] = {"splits": self._provable[key], "files": files}

    def _key(self, group: Splits) -> str:
        return _digest("".join(self._keys[split] for split in group))

    def _standing(self, draft: Draft) -> Iterator[Splits]:
        unclaimed = {key: split for split, key in self._keys.items()}
        for entry in draft.previous.partials.values() if draft.previous else ():
            match entry:
                case {"splits": [_, *_] as keys, "files": list(files)}:
                    if all(str(key) in unclaimed for key in keys) and draft.keep(files):
                        yield tuple(map(unclaimed.pop, keys))


class Reductions:
    """The reduced groups of an earlier run. One stands if it would be made of the same parts."""

    def __init__(self, draft: Draft, reducer: Reducer) -> None:
        self._draft = draft
        self._stored = reducer.stored
        self._method = _method(draft) + repr(reducer)
        # A part is named after what it was read from, which is proof only if it was kept.
        entries = draft.manifest.partials.values()
        self._kept = {file for entry in entries for file in entry.get("files", ())}

    def earlier(self, group: Group) -> Files | None:
        """The group's files, brought into the draft, if they still stand."""
        key, previous = self._key(group), self._draft.previous
        match key and previous and previous.partials.get(key):
            case {"tables": dict(files)} if files and self._draft.keep(files.values()):
                return files
        return None

    def keep(self, group: Group, files: Files) -> None:
        """Make a group's files part of the results, for the next run."""
        if key := self._key(group):
            self._draft.adopt(files[name] for name in files if name not in self._stored)
            self._draft.manifest.partials[key] = {"tables": files}

    def _key(self, group: Group) -> str | None:
        if not self._kept.issuperset(group.batches):
            return None
        return _digest(self._method + repr((group.number, sorted(group.batches.items()))))


def _method(draft: Draft) -> str:
    """All that decides a partial result, other than the file. The year decides what 31/01/28 is."""
    choices = [code_version(), date.today().year, draft.manifest.command, draft.manifest.options]
    return _digest(json.dumps(choices, default=repr, sort_keys=True))


def _split_keys(splits: Iterable[Split], method: str) -> dict[Split, str]:
    def key(split: Split) -> str:
        source = split.source
        identity = (source.url, source.member, source.name, source.stamp, split.start, split.stop)
        return _digest(method + repr(identity))

    return {split: key(split) for split in splits}
