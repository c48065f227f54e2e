import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from offlocal.plugin import Globs, OfflocalError, OutOfScope

LANG, LETTER = "app/[lang]/page.tsx", "app/l/page.tsx"
CATCH_ALL, OPTIONAL = "app/docs/[...slug]/page.tsx", "app/shop/[[...slug]]/page.tsx"
GROUP, ITEM, INDEX = "app/(auth)/login/page.tsx", "pages/[id].vue", "pages/index.vue"
MATCHER, PAIR = "routes/[page=fruit]/+page.svelte", "routes/[a]-[b]/+page.svelte"
REMIX, SITEMAP = "remix/($lang).users.$id.jsx", "remix/sitemap[.]xml.jsx"
PATHS = [
    *(LANG, LETTER, CATCH_ALL, OPTIONAL, GROUP, ITEM, INDEX, MATCHER, PAIR, REMIX, SITEMAP),
    *("pages/i.vue", "routes/a-b/+page.svelte", "lib/a.js", "lib/b.ts", "lib/é.py", "v1/Makefile"),
]
CASES = [
    ("app/[lang]/**", [LANG]),
    ("[lang]", [LANG]),
    (r"app/\[lang\]/**", [LANG]),
    ("app/[[]lang[]]/**", [LANG]),
    ("app/[locale]/**", []),
    ("app/[l]/**", []),
    ("[slug]*", []),
    ("**/[...slug]/*", [CATCH_ALL]),
    ("app/shop/[[...slug]]", [OPTIONAL]),
    ("app/(auth)/**", [GROUP]),
    ("app/{[lang],(auth)}/**/*.tsx", [LANG, GROUP]),
    ("pages/[id].vue", [ITEM]),
    ("[id]*", [ITEM]),
    ("routes/[page=fruit]/+page.svelte", [MATCHER]),
    ("routes/[a]-[b]/", [PAIR]),
    ("($lang).*.$id.jsx", [REMIX]),
    ("sitemap[.]xml.jsx", [SITEMAP]),
    ("*.[jt]s", ["lib/a.js", "lib/b.ts"]),
    ("lib/[ab].*", ["lib/a.js", "lib/b.ts"]),
    ("lib/[^a].*", ["lib/b.ts", "lib/é.py"]),
    ("v[0-9]/[Mm]akefile", ["v1/Makefile"]),
    ("app/[a-z]/**", [LETTER]),
    ("?.py", ["lib/é.py"]),
    (r".\lib\*.js", ["lib/a.js"]),
    ("lib/a.js/**", []),
    ("app/[lang", []),
    ("/", PATHS),
]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    directory = tmp_path_factory.mktemp("globs")
    subprocess.run(["git", "init", "-q"], cwd=directory, check=True)
    for path in PATHS:
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).touch()
    return directory


@pytest.mark.parametrize(("pattern", "expected"), CASES)
def test_include_and_exclude_select_complementary_paths(pattern, expected):
    assert list(filter(Globs([pattern], known_paths=PATHS).matches, PATHS)) == expected
    remaining = [path for path in PATHS if path not in expected]
    assert list(filter(Globs(exclude=[pattern], known_paths=PATHS).matches, PATHS)) == remaining
    assert list(filter(Globs([f"!{pattern}"], known_paths=PATHS).matches, PATHS)) == remaining


@pytest.mark.parametrize(("pattern", "expected"), CASES)
def test_git_pathspecs_select_every_matching_path(checkout, pattern, expected):
    command = ["git", "ls-files", "-z", "--others", "--", *Globs([pattern], known_paths=PATHS).git_pathspecs]
    output = subprocess.check_output(command, cwd=checkout, encoding="utf-8")
    assert set(expected) <= set(output.split("\0"))


def test_ignore_case_applies_to_pattern_and_path():
    assert Globs(["APP/[userId]/*"], ignore_case=True).matches("app/[userID]/Page.tsx")
    assert not Globs(["APP/*"]).matches("app/page.tsx")


def test_repeated_wildcards_do_not_backtrack():
    assert not Globs(["**/" * 30 + "*a" * 40 + "b"]).matches("/".join(["a" * 200] * 40))


def test_invalid_patterns_are_rejected():
    with pytest.raises(OutOfScope, match="inside the repository"):
        Globs(["../*"])
    with pytest.raises(OfflocalError, match="more than 50 patterns"):
        Globs(["{a,b}" * 30])


PATTERN_FRAGMENTS = [
    "app",
    "lib",
    "a",
    "/",
    "/",
    "*",
    "**",
    "?",
    "[",
    "]",
    "[lang]",
    "[a-z]",
    "[!a]",
    ".",
    "\\",
    "é",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PATTERN_FRAGMENTS), min_size=1, max_size=6).map("".join))
def test_git_pathspecs_never_omit_a_matching_path(checkout, pattern):
    assume(".." not in pattern)
    globs = Globs([pattern], known_paths=PATHS)
    command = ["git", "ls-files", "-z", "--others", "--", *globs.git_pathspecs]
    output = subprocess.check_output(command, cwd=checkout, encoding="utf-8")
    assert set(filter(globs.matches, PATHS)) <= set(output.split("\0"))
