"""Finds and masks secrets in text and JSON-like data.

This package also runs inside users' apps, so it uses only the standard library and compiles regexes lazily.
"""

from .classification import ValueClassification, classify_value
from .controls import reveal_controls, strip_controls
from .names import is_secret_name
from .paths import is_sensitive_path
from .redactor import Redactor
from .scanner import find_secrets
from .spans import MASK

__all__ = [
    "MASK",
    "Redactor",
    "ValueClassification",
    "classify_value",
    "find_secrets",
    "is_secret_name",
    "is_sensitive_path",
    "reveal_controls",
    "strip_controls",
]
