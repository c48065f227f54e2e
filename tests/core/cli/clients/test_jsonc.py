import json

from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.cli.clients.jsonc import JsonText

KEYS = st.text('ab"/*,}\\é', max_size=3)
VALUES = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
GAPS = st.lists(st.sampled_from(["", " ", "\n", "/*#,}*/", '//#"\n']), min_size=30, max_size=30)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.dictionaries(KEYS, VALUES, max_size=3), KEYS, VALUES, GAPS, st.booleans())
def test_an_edit_changes_one_key_and_no_comment(data, key, value, gaps, trailing):
    members = [
        f"{gaps.pop()}{json.dumps(name)}: {json.dumps(item)}{gaps.pop()}" for name, item in data.items()
    ]
    text = f"{gaps.pop()}{{{','.join(members)}{',' * (trailing and bool(data))}{gaps.pop()}}}{gaps.pop()}"
    document = JsonText(text)
    document.set([key], value)
    assert JsonText(document.get_text()).get_data() == data | {key: value}
    document.remove([key])
    assert JsonText(document.get_text()).get_data() == {
        name: item for name, item in data.items() if name != key
    }
    assert document.get_text().count("#") == text.count("#")
