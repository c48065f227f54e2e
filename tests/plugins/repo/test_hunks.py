"""The parser and the matcher, without a repository."""

import difflib
import re
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.plugin import OfflocalError
from offlocal_repo.hunks import Edit
from offlocal_repo.patch_parser import NO_NEWLINE, parse_patch
from offlocal_repo.text import split_lines

FILE_HEADER = "--- a/f\n+++ b/f\n"
property_settings = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def apply_patch(text, patch):
    (file,) = parse_patch(patch)
    edit = Edit("f", text, split_lines(text))
    for hunk in file.hunks:
        edit.apply_hunk(hunk)
    return edit.build_text(file.crlf)[0]


@pytest.mark.parametrize(
    ("before", "hunks", "after"),
    [
        ("a\nb\nc\n", "@@ -1,9 +1,1 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n"),
        ("a\nb\nc\n", "@@ -40 +40 @@\n-b\n+B", "a\nB\nc\n"),
        ("a\nb\nc\n", "@@\n-b\n+B\n\n\n", "a\nB\nc\n"),
        ("a\nb\nc\n", "@@ ... @@\na\n-b\n+B\nc\n", "a\nB\nc\n"),
        ("a\n\nb\n", "@@ -1,3 +1,3 @@\n a\n\n-b\n+B\n", "a\n\nB\n"),
        ("if a:\n    b\n    c\n", "@@ -1,3 +1,3 @@\nif a:\n    b\n-    c\n+    C\n", "if a:\n    b\n    C\n"),
        ("a\nb\nc\n", "@@ -1,2 +1,2 @@\n-a\n+A\n\n@@ -3 +3 @@\n-c\n+C\n", "A\nb\nC\n"),
        ("a\nb\n", "@@ -1,3 +1,4 @@\n a\n b\n+c\n \n", "a\nb\nc\n"),
        ("a\nb\n", "@@\n-a\n+A\n*** End Patch\n", "A\nb\n"),
        ("a  \nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n+B\n", "a  \nB\n"),
        ("a\nb\nc\n", "@@ -3 +3 @@\n-c\n+C\n\n@@ -1 +1 @@\n-a\n+A\n", "A\nb\nC\n"),
        ("a\nb\nc\n", "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -2,2 +2,2 @@\n b\n-c\n+C\n", "A\nb\nC\n"),
        ("a\nb\n", "@@ -1,0 +2 @@\n+x\n", "a\nx\nb\n"),
        ("x\nx\nx\n", "@@ -2 +2 @@\n-x\n+y\n", "x\ny\nx\n"),
        ("x\n" + "-\n" * 20 + "x\n", "@@ -20 +20 @@\n-x\n+y\n", "x\n" + "-\n" * 20 + "y\n"),
        ("-- a\nb\n", "@@ -1,2 +1,2 @@\n--- a\n+++ c\n b\n", "++ c\nb\n"),
        ("a\r\nb\r\n", "@@ -1,2 +1,2 @@\n a\n-b\n+B\n", "a\r\nB\r\n"),
        ("a\r\nb\r\n", "@@ -1,2 +1,2 @@\n a\r\n-b\r\n+B\r\n", "a\r\nB\r\n"),
        ("a\nb\n", "@@ -1,2 +1,2 @@\r\n a\r\n-b\r\n+B\r\n", "a\nB\n"),
        ("a\r\nb\nc\n", "@@ -3 +3 @@\n-c\n+C\n", "a\r\nb\nC\n"),
        ("\ufeffa\n", "@@ -1 +1 @@\n-a\n+A\n", "\ufeffA\n"),
        ("\ufeffa\n", "@@ -1 +1 @@\n-\ufeffa\n+\ufeffA\n", "\ufeffA\n"),
        ("a\nb", "@@ -2 +2,2 @@\n b\n+c\n", "a\nb\nc"),
        ("a\nb", f"@@ -2 +2 @@\n-b\n{NO_NEWLINE}\n+b\n", "a\nb\n"),
        ("a\nb\n", f"@@ -2 +2 @@\n-b\n+b\n{NO_NEWLINE}\n", "a\nb"),
        ("a\nb\n", f"@@ -1 +1 @@\n-a\n+A\n{NO_NEWLINE}\n", "A\nb\n"),
        ("```\na\n```\n", "@@ -2,2 +2,2 @@\n-a\n+A\n ```\n", "```\nA\n```\n"),
    ],
)
def test_hunks_as_models_write_them(before, hunks, after):
    assert apply_patch(before, FILE_HEADER + hunks) == after
    assert apply_patch(before, f"```diff\n{FILE_HEADER}{hunks}\n```\n") == after
    assert (
        apply_patch(before, f"The fix:\n\n```diff\n{FILE_HEADER}{hunks}\n```\n\nIt does this:\n- one thing")
        == after
    )
    assert apply_patch(before, "\n" + textwrap.indent(FILE_HEADER + hunks, "    ", lambda _: True)) == after


def test_a_stray_space_before_the_first_line_is_no_indentation():
    assert apply_patch("+x\na\n", f" {FILE_HEADER}@@\n +x\n-a\n+A\n") == "+x\nA\n"


def test_lines_that_end_in_cr_alone():
    patch = f"{FILE_HEADER}@@\n-a\n+A\n"
    assert apply_patch("a\n", patch.replace("\n", "\r")) == "A\n"
    with pytest.raises(OfflocalError, match="CR alone"):
        apply_patch("a\rb\r", patch)


def test_a_patch_in_gits_mail_format():
    mail = "From 1a2b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fix\n\n---\n f | 2 +-\n\n"
    patch = f"{mail}diff --git a/f b/f\n{FILE_HEADER}@@ -1 +1 @@\n-a\n+A\n-- \n2.39.5\n\n"
    assert apply_patch("a\n", patch) == "A\n"


@pytest.mark.parametrize(
    ("patch", "expected_message"),
    [
        (FILE_HEADER + "@@ -1 +1 @@\n-z\n+y\n", "no line 'z'"),
        (FILE_HEADER + "@@ -1 +1 @@\n-  a\n+y\n", "no line '  a'"),
        (FILE_HEADER + "@@ -1 +1 @@\n a\n-b\n", "do not follow"),
        (FILE_HEADER + "@@\n-x\n+y\n", "lines 2, 4"),
        (FILE_HEADER + "@@ -3 +3 @@\n-x\n+y\n", "lines 2, 4"),
        (FILE_HEADER + "@@\n+y\n", "context"),
        (FILE_HEADER + "@@ -9,0 +10 @@\n+y\n", "context"),
        (FILE_HEADER + "@@ -1 +1 @@\n-a\n+y\n@@ -1 +1 @@\n-a\n+z\n", "same lines"),
        (FILE_HEADER + "-a\n+y\n", "outside any hunk"),
        (FILE_HEADER, "lacks"),
        ("@@ -1 +1 @@\n-a\n", "names no file"),
        ("*** Begin Patch\n*** Update File: f\n@@\n-a\n+y\n*** End Patch\n", "unified diff"),
        ("", "names no file"),
        (f"```\n{FILE_HEADER}@@\n-a\n+A\n```\n@@\n-b\n+B\n", "outside its code fence"),
        (FILE_HEADER + "@@\n-a\n" * 1001, "1000 hunks"),
    ],
)
def test_ambiguous_patches_are_rejected(patch, expected_message):
    with pytest.raises(OfflocalError, match=re.escape(expected_message)):
        apply_patch("a\nx\nb\nx\n", patch)


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ("--- f\n+++ f", "f"),
        ("--- a/f\n+++ a/f", "a/f"),
        ("--- a/f\n+++ f", "f"),
        ("--- f\n+++ b/f", "f"),
        ("--- a/dev/null\n+++ b/f", "f"),
        ("Here is the fix:\n\ndiff -u a/f b/f\n--- a/f\t2024-01-01\n+++ b/f\t2024-01-02", "f"),
        ("diff --git a/x y b/x y\nindex 1..2 100755\n--- a/x y\t\n+++ b/x y\t", "x y"),
        ('--- "a/caf\\303\\251"\n+++ "b/caf\\303\\251"', "café"),
        ("diff --git a/f b/f", "f"),
    ],
)
def test_file_names(header, path):
    assert [file.path for file in parse_patch(f"{header}\n@@ -1 +1 @@\n-a\n+b\n")] == [path]


lines = st.lists(
    st.sampled_from(["a", "b", "", " ", "-", "-- x", "+", "@@", "\\ x", "diff -u", "é"]), max_size=12
)


@property_settings
@given(lines, lines, st.integers(0, 3), st.sampled_from(["\n", "\r\n"]))
def test_any_valid_diff_produces_the_new_file(old, new, context, end):
    old, new = ["first", *old], ["first", *new, "last"]
    patch = "\n".join(difflib.unified_diff(old, new, "a/f", "b/f", n=context, lineterm=""))
    assert apply_patch(end.join([*old, ""]), patch) == end.join([*new, ""])


PATCH_FRAGMENTS = [
    FILE_HEADER,
    "diff --git a/f b/f\n",
    "@@ -1 +1 @@\n",
    "@@ -0,0\n",
    "@@\n",
    "-a\n",
    "+\n",
    "\n",
    "\\ \n",
    '--- "\\',
]


@property_settings
@given(st.lists(st.sampled_from(PATCH_FRAGMENTS) | st.text(max_size=4), max_size=10))
def test_any_text_is_applied_or_refused(parts):
    with suppress(OfflocalError):
        for file in parse_patch("".join(parts)):
            edit = Edit("f", "a\n", ["a"])
            for hunk in file.hunks:
                edit.apply_hunk(hunk)
            text, added_indexes = edit.build_text(crlf=False)
            assert len(split_lines(text)) == 1 + len(added_indexes) - len(edit.removed)
