"""Every relative link in the Markdown pages leads to a file, and to a heading if it has an anchor."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests import REPOSITORY_ROOT

PAGE_PATTERNS = ("*.md", "docs/**/*.md", "cassettes/*.md", "examples/*/*.md", "tests/core/*/cases/*.md")


@cache
def parse_page(path):
    return MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))


def list_links(path):
    children = (child for token in parse_page(path) for child in token.children or ())
    return [link for child in children if (link := child.attrs.get("href") or child.attrs.get("src"))]


def list_anchors(path):
    """The anchors that GitHub gives the headings. A repeated one gets a number."""
    tokens, counts = parse_page(path), Counter()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            text = "".join(child.content for child in tokens[index + 1].children)
            counts[re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")] += 1
    return {f"{name}-{index}" if index else name for name in counts for index in range(counts[name])}


def is_broken(page, link):
    url = urlsplit(link)
    if url.scheme:
        return False
    path = (page.parent / unquote(url.path)).resolve() if url.path else page
    if not (path.exists() and path.is_relative_to(REPOSITORY_ROOT)):
        return True
    return bool(url.fragment) and path.suffix == ".md" and unquote(url.fragment) not in list_anchors(path)


def test_every_relative_link_resolves():
    pages = [*REPOSITORY_ROOT.glob(pattern) for pattern in PAGE_PATTERNS]
    links = [(page, link) for page in pages for link in list_links(page)]
    assert links
    assert [
        f"{page.relative_to(REPOSITORY_ROOT)}: {link}" for page, link in links if is_broken(page, link)
    ] == []
