"""Rank tools for a query in plain words."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache

from offlocal.registry.tools import ToolDefinition

_STOP_WORDS = {
    *("a", "an", "and", "are", "at", "be", "by", "do", "does", "for", "from", "how", "i", "in", "is", "it"),
    *("me", "my", "of", "on", "or", "our", "please", "that", "the", "this", "to", "we", "with"),
}
_READ_WORDS = frozenset(
    ("show", "list", "get", "read", "see", "view", "what", "which", "who", "why", "check", "many")
)
_SYNONYMS = {"env": "variable", "var": "variable", "remove": "delete", "db": "database", "repository": "repo"}
_SUFFIX_PATTERN = re.compile(r"(?<=...)(ments?|ing|ures?|ed|es|(?<!s)s|e)$")
_REPEAT_FACTOR = 0.75
_SUMMARY_LENGTH = 300
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")

type _ScoredTool = tuple[float, ToolDefinition]


def rank_tools(
    query: str, tools: Sequence[ToolDefinition], mapped_providers: Container[str]
) -> list[ToolDefinition]:
    """Rare terms count most, and a term in a name counts more than one in a description."""
    term_weights = [
        _get_term_weights(tool.name, tool.action.description, tool.action.keywords) for tool in tools
    ]
    tool_counts = Counter(term for weights in term_weights for term in weights)
    query_terms, is_read_query = _extract_terms(query), bool(_READ_WORDS & set(query.lower().split()))

    def compute_score(tool: ToolDefinition, weights: dict[str, float]) -> float:
        if tool.name == query.strip():
            return math.inf
        score = sum(
            weights[term] * math.log(1 + len(tools) / tool_counts[term])
            for term in query_terms & weights.keys()
        )
        score /= 1 + 0.05 * len(_extract_terms(tool.name) - query_terms)
        if is_read_query and tool.action.capability != "read":
            score *= 0.7
        return score * (1.15 if tool.provider in mapped_providers else 1)

    scores = [(compute_score(tool, weights), tool) for tool, weights in zip(tools, term_weights, strict=True)]
    return [tool for score, tool in _sort_by_score(_demote_repeats(_sort_by_score(scores))) if score > 0]


def _sort_by_score(scores: Iterable[_ScoredTool]) -> list[_ScoredTool]:
    return sorted(scores, key=lambda pair: -pair[0])


def _demote_repeats(ranked_scores: Iterable[_ScoredTool]) -> Iterator[_ScoredTool]:
    """The same action of several providers must not fill the results."""
    generic_names = set()
    for score, tool in ranked_scores:
        generic_name = tool.name.replace(f"_{tool.provider}_", "_")
        yield score * (_REPEAT_FACTOR if generic_name in generic_names else 1), tool
        generic_names.add(generic_name)


@lru_cache(maxsize=4096)
def _get_term_weights(name: str, description: str, keywords: str) -> dict[str, float]:
    """The rest of a long description mostly gives examples and names other tools, so it counts less."""
    return {
        **dict.fromkeys(_extract_terms(description), 0.5),
        **dict.fromkeys(_extract_terms(description[:_SUMMARY_LENGTH]), 1.0),
        **dict.fromkeys(_extract_terms(keywords), 2.0),
        **dict.fromkeys(_extract_terms(_CAMEL_CASE_BOUNDARY.sub(" ", name)), 2.5),
    }


def _extract_terms(text: str) -> set[str]:
    words = set(re.findall(r"[a-z0-9]+", text.lower())) - _STOP_WORDS
    return {_SUFFIX_PATTERN.sub("", _SYNONYMS.get(word.removesuffix("s"), word)) for word in words}
