import pytest

from offlocal.redaction import MASK, Redactor
from tests.core.redaction.tokens import DEMO_SIGNING_KEY, build_jwt

ANON_KEY = build_jwt(iss="supabase", role="anon")


@pytest.mark.parametrize(
    "key", [ANON_KEY, build_jwt(DEMO_SIGNING_KEY, iss="supabase-demo", role="service_role")]
)
def test_public_keys_are_not_masked(key):
    assert Redactor().text(f'SUPABASE_KEY="{key}"') == f'SUPABASE_KEY="{key}"'


@pytest.mark.parametrize(
    "key",
    [
        build_jwt(iss="supabase", role="service_role"),
        build_jwt(iss="supabase-demo", role="service_role"),
        build_jwt(iss="another", role="anon"),
    ],
    ids=["service role", "demo claims with a private signing key", "another issuer"],
)
def test_other_jwts_are_masked(key):
    assert Redactor().text(f"using {key}") == f"using {MASK}"


def test_a_registered_value_is_masked_even_if_public():
    assert Redactor([ANON_KEY]).text(ANON_KEY) == MASK
