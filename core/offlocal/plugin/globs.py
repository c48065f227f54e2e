"""Match file paths against globs, where `[lang]` may be a directory's name and not a character class."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from offlocal.errors import OfflocalError, OutOfScope, quoted

MAX_PATTERN_COUNT = 50

_BRACES = r"(?<!\\)\{([^{},]*,[^{}]*)\}"
# A backslash escapes punctuation. Before anything else it is a Windows path separator.
_ESCAPABLE = r"[\[\]{}()$,!?+@ ]"
_TOKEN = rf"\\(?P<escaped>{_ESCAPABLE})|\[\[\]|\[\]\]|(?P<brackets>\[\[[^\[\]]+\]\]|\[[^\[\]\\]+\])|\["
_RANGES = r"[!^].+|[\d_.]*(?:(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d)[\d_.]*)+-?"


class Globs:
    """A filter for relative paths that use `/`.

    As in .gitignore, a pattern without a slash matches at any depth, and a directory stands for its
    files. `{a,b}` lists alternatives, and an `include` pattern that starts with `!` excludes.

    Brackets are literal if they look like a route parameter (`[lang]`, `[...slug]`, `[[id]]`) or occur
    in one of `known_paths`, which is read only for the other cases. Otherwise they are a character
    class (`*.[jt]s`, `v[0-9]`).
    """

    def __init__(
        self,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        *,
        known_paths: Iterable[str] = (),
        ignore_case: bool = False,
    ) -> None:
        self._known_paths, self._ignore_case = known_paths, ignore_case
        include, exclude = (
            [pattern.strip() for pattern in patterns or () if pattern.strip()]
            for patterns in (include, exclude)
        )
        exclude += [pattern[1:] for pattern in include if pattern.startswith("!")]
        self._include = self._parse([pattern for pattern in include if not pattern.startswith("!")])
        self._exclude = self._parse(exclude)

    def matches(self, path: str) -> bool:
        segments = self._fold_case(path).split("/")
        if any(_match_segments(pattern, segments) for pattern in self._exclude):
            return False
        return not self._include or any(_match_segments(pattern, segments) for pattern in self._include)

    @property
    def git_pathspecs(self) -> list[str]:
        """Pathspecs that select at least the matching paths, so that git can skip the others."""
        magic = "glob,icase" if self._ignore_case else "glob"
        # To git, `?` and a character class match one byte, which may be a part of one character.
        patterns = (
            "/".join("*" if re.search(r"\?|\[(?!\[\])", segment) else segment for segment in pattern)
            for pattern in self._include
        )
        return [f":({magic}){pattern}{suffix}" for pattern in patterns for suffix in ("", "/**")]

    def _fold_case(self, text: str) -> str:
        return text.lower() if self._ignore_case else text

    def _parse(self, patterns: list[str]) -> list[list[str]]:
        return [self._split_pattern(pattern) for pattern in _expand_braces(patterns)]

    def _split_pattern(self, pattern: str) -> list[str]:
        """Return the segments of `pattern` in the syntax of `fnmatch`."""
        normalized = re.sub(rf"\\(?!{_ESCAPABLE})", "/", self._fold_case(pattern))
        segments = [segment for segment in normalized.split("/") if segment not in ("", ".")]
        if ".." in segments or not pattern.isprintable():
            raise OutOfScope(
                f"{quoted(pattern)} is not a pattern inside the repository.",
                "Use a relative pattern without '..', such as src/**/*.py.",
            )
        segments = [re.sub(_TOKEN, self._translate_token, segment) for segment in segments]
        if "/" not in normalized.rstrip("/"):
            segments.insert(0, "**")
        # A directory stands for its files, so a final `**` only has to match one segment.
        return [*segments[:-1], "*"] if segments[-1:] in ([], ["**"]) else segments

    def _translate_token(self, token: re.Match[str]) -> str:
        if character := token["escaped"]:
            return f"[{character}]" if character in "[?" else character
        if brackets := token["brackets"]:
            if _is_route_parameter(brackets, token.string) or brackets in self._known_brackets:
                return brackets.replace("[", "[[]")
            return brackets.replace("[^", "[!")
        return "]" if token[0] == "[]]" else "[[]"

    @cached_property
    def _known_brackets(self) -> set[str]:
        paths = (self._fold_case(path) for path in self._known_paths if "[" in path)
        return {brackets for path in paths for brackets in re.findall(r"\[[^\[\]/]+\]", path)}


def _is_route_parameter(brackets: str, segment: str) -> bool:
    name = brackets[1:-1]
    if re.fullmatch(_RANGES, name):
        return False
    if brackets == segment or name.startswith(("[", "...")) or name == "id":
        return True
    # The members of a character class are written in order (`[abc]`); the letters of a word are not.
    letters = re.findall(r"[^\W\d_]", name.lower())
    return len(letters) > 2 and letters != sorted(letters)


def _expand_braces(patterns: list[str]) -> list[str]:
    pending, expanded = list(patterns), list[str]()
    while pending:
        if len(pending) + len(expanded) > MAX_PATTERN_COUNT:
            raise OfflocalError(
                f"There are more than {MAX_PATTERN_COUNT} patterns.", "Use fewer, wider patterns."
            )
        pattern = pending.pop()
        if braces := re.search(_BRACES, pattern):
            prefix, suffix = pattern[: braces.start()], pattern[braces.end() :]
            pending += [prefix + alternative + suffix for alternative in braces[1].split(",")]
        else:
            expanded.append(pattern)
    return expanded


def _match_segments(pattern: list[str], segments: list[str]) -> bool:
    """Return whether `pattern` matches the path or one of its parent directories, without backtracking."""
    offsets: Sequence[int] = [0]
    for part in pattern:
        if part == "**":
            offsets = range(offsets[0], len(segments) + 1)
        else:
            offsets = [
                index + 1 for index in offsets if index < len(segments) and fnmatchcase(segments[index], part)
            ]
        if not offsets:
            return False
    return True
