"""Deny rules: the client's own settings that keep its agent from a person's commands and from the store."""

from offlocal.cli.clients.rules.files import RuleFile
from offlocal.cli.clients.rules.formats import list_rule_files

__all__ = ["RuleFile", "list_rule_files"]
