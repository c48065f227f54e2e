"""Suggestions in error messages."""

from offlocal.errors import suggest


def test_the_nearest_name_is_found_in_any_case():
    assert suggest("BOX_TOKN", ["BOX_TOKEN", "BOX_TEAM"]) == "Did you mean 'BOX_TOKEN'?"
    assert suggest("STAGNG", ["staging"]) == "Did you mean 'staging'?"
