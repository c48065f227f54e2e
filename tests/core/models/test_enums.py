from offlocal.models.enums import CAPABILITIES, EFFECTS, KINDS


def test_the_values_are_read_from_their_types():
    """`get_args` of a `type` alias is empty, which would empty these."""
    assert CAPABILITIES == ("read", "write", "deploy", "env_change", "delete", "destructive_sql")
    assert EFFECTS == ("allow", "approval_required", "block")
    assert KINDS == ("development", "staging", "production")
