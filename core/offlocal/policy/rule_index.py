"""Find the rules that can match a request without walking all of them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Self

from offlocal.models.catalog import Catalog
from offlocal.models.records import Rule
from offlocal.policy.decision import PolicyRequest
from offlocal.policy.rules import restricts_reads

_INDEXED_KEYS = ("project", "environment", "provider", "capability", "tool")


class RuleIndex:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.restricts_reads = restricts_reads(rules)
        self.rules_by_id = {rule.id: rule for rule in rules}
        self._rules = rules
        # For each combination of keys that some rule names: the rules' positions by those keys' values.
        self._positions: dict[tuple[str, ...], dict[tuple[object, ...], list[int]]] = {}
        for position, rule in enumerate(rules):
            keys = tuple(key for key in _INDEXED_KEYS if key in rule.match)
            values = (rule.match[key].casefold() if key == "environment" else rule.match[key] for key in keys)
            self._positions.setdefault(keys, defaultdict(list))[tuple(values)].append(position)

    @classmethod
    def from_catalog(cls, catalog: Catalog) -> Self:
        if cls not in catalog.cache:
            catalog.cache[cls] = cls(catalog.rules)
        index: Self = catalog.cache[cls]
        return index

    def find_candidates(self, request: PolicyRequest) -> list[Rule]:
        """A superset of the rules that match, in the catalog's order, which breaks ties."""
        positions = {
            *positions_by_values.get(values, ())
            for keys, positions_by_values in self._positions.items()
            for values in product(*(request.match_values[key] for key in keys))
        }
        return [self._rules[position] for position in sorted(positions)]
