"""A change that a person has to confirm after reading a warning."""

from offlocal.errors import OfflocalError


class ConfirmationRequired(OfflocalError):
    """Nothing was changed. If the person accepts `message`, repeat the call with `is_acknowledged`."""
