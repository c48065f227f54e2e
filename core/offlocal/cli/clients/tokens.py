"""Find tokens that were written into a client's config."""

import re

from offlocal.application import Application

# ${NAME}, ${env:NAME}, ${input:name}, {env:NAME}, {file:path} and $NAME. A default value is not matched.
_VARIABLE_REFERENCE = re.compile(r"\$\{(?:env:|input:)?[\w-]+\}|\{(?:env|file):[^{}]+\}|\$[A-Z_][A-Z0-9_]*\b")


def contains_token(app: Application, text: str) -> bool:
    """A reference to an environment variable is not a token."""
    literal_text = _VARIABLE_REFERENCE.sub("", text)
    return app.credentials.redactor.mask(literal_text) != literal_text
