"""Hypothesis settings and strategies for JSON values."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded_settings = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
pieces = st.sampled_from(["a", "a ", "é", "語", "😀", '"', "\\", "\n"])
long_text = st.lists(st.tuples(pieces, st.integers(0, 900)), max_size=3).map(
    lambda runs: "".join(piece * count for piece, count in runs)
)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)
values = st.recursive(
    scalars | long_text,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4) | long_text, inner, max_size=4)
    ),
    max_leaves=8,
)
