"""Each way of numbering texts gives them back, and holds each once."""

from unittest.mock import patch

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from airpollution import distinct

TEXTS = st.text("ab1é", max_size=4)


@given(st.lists(st.tuples(TEXTS, st.integers(1, 9))), st.lists(TEXTS), st.booleans())
def test_runs_and_scattered_texts(runs, scattered, runs_first):
    in_runs = [text for text, length in runs for _ in range(length)]
    unlike = list("0123456789")
    texts = in_runs + scattered if runs_first else unlike + scattered + in_runs
    with patch.multiple(distinct, GLIMPSE=8, MANY_TEXTS=8):
        found = distinct.encoded(pa.array(["before the slice", *texts], pa.string())[1:])
    assert found.to_pylist() == texts
    assert sorted(found.dictionary.to_pylist()) == sorted(set(texts))
