import pytest

from offlocal.redaction import ValueClassification, classify_value
from tests.core.redaction.labelled import expand_placeholders
from tests.core.redaction.tokens import build_jwt

PROJECT_REF = "qzkxwvbnmtrplhgfdsjc"


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("APP_URL", "https://staging.example.com/api/v1"),
        ("SUPABASE_URL", f"https://{PROJECT_REF}.supabase.co"),
        ("DATABASE_URL", "postgres://app@localhost:5432/shop?sslmode=require"),
        ("DEBUG", "true"),
        ("PORT", "3000"),
        ("NODE_ENV", "production"),
        ("REGION", "us-east-1"),
        ("EMPTY", ""),
        ("MAIL_FROM", "Acme <billing@example.com>"),
        ("STRIPE_KEY", "pk_live_{{alnum:24}}"),
        ("PRO_PLAN", "price_{{alnum:24}}"),
        ("SUPABASE_ANON_KEY", build_jwt(iss="supabase", ref=PROJECT_REF, role="anon")),
    ],
)
def test_recognisably_public_values(name, template):
    assert not classify_value(name, expand_placeholders(template)).is_secret


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("DB_PASSWORD", "garden"),
        ("API_KEY", "garden"),
        ("ADMIN_PIN", "4821"),
        ("SECRET_PATH", "admin"),
        ("CLIENT_SECRET", "pk_live_{{alnum:24}}"),
        ("SETTING", "{{alnum:20}}"),
        ("SETTING", "{{hex:32}}"),
        ("SETTING", "hunter2"),
        ("SETTING", "48151623"),
        ("SETTING", "4242 4242 4242 4242"),
        ("SETTING", "admin:garden@example.com/{{alnum:20}}"),
        ("SETTING", "admin:garden@example.com"),
        ("SETTING", "admin:garden"),
        ("HOOK_URL", "https://example.com/hook/{{alnum:20}}"),
        ("FEED_URL", "https://example.com/?key=garden"),
        ("SENTRY_DSN", "https://{{hex:32}}@example.com/1"),
        ("DATABASE_URL", "postgres://app:password@db/shop"),
    ],
)
def test_other_values_are_secret(name, template):
    assert classify_value(name, expand_placeholders(template)).is_secret


@pytest.mark.parametrize(
    ("template", "kind", "mode", "public_part"),
    [
        ("sk_test_{{alnum:24}}\n", "Stripe test secret key", "test", None),
        ("rk_live_{{alnum:24}}", "Stripe live restricted key", "live", None),
        (build_jwt(ref=PROJECT_REF, role="service_role"), "JWT with role service_role", None, PROJECT_REF),
        (
            f"postgresql://postgres.{PROJECT_REF}:a/b@c#d@pooler.example.com:6543/postgres",
            "PostgreSQL URL with a password",
            None,
            f"postgres.{PROJECT_REF}@pooler.example.com:6543",
        ),
        ("https://{{alnum:24}}:x@example.com/", "URL with a password", None, "example.com"),
        ("postgres://db/shop?password=top@garden", "PostgreSQL URL", None, None),
        ("redis://default:garden", "Redis URL", None, None),
    ],
)
def test_a_secret_is_described_without_its_value(template, kind, mode, public_part):
    assert classify_value("SETTING", expand_placeholders(template)) == ValueClassification(
        True, kind, mode, public_part
    )
