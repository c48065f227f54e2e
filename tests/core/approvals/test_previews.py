"""What the person who decides is shown."""

import pytest

from offlocal.approvals.previews import render_request
from offlocal.approvals.service import ApprovalService
from tests.support.calls import PRODUCTION, STAGING, assert_approval_required, read_stored_bytes
from tests.support.probe_provider import build_plan_handler


def test_the_preview_opens_with_where_and_hides_the_secret(server):
    preview = server.preview(
        assert_approval_required(server, "set_box_variable", **PRODUCTION, key="A", value="hunter2hunter2")
    )
    assert list(preview.items()) == [
        ("project", "acme-crm"),
        ("environment", "production (production)"),
        ("account", "default"),
        ("resource", "box box_prod"),
        ("action", "set_box_variable: Set A"),
        ("key", "A"),
        ("value", "(hidden, 14 characters)"),
    ]


@pytest.mark.parametrize("words", ["production (production)", "Changes in production need approval"])
def test_a_secret_argument_cannot_mask_the_guards_own_text(server, words):
    request = assert_approval_required(server, "set_box_variable", **PRODUCTION, key="A", value=words)
    assert words in render_request(ApprovalService(server.person).get(request))


def test_an_agents_text_cannot_spoof_a_field_or_hide_syntax(server):
    def render_write_request(text):
        return render_request(
            ApprovalService(server.person).get(
                assert_approval_required(server, "write_box", **PRODUCTION, text=text)
            )
        )

    for separator in ("\n", "\r", "\u2028", "\x85", "\x1b[1A\n"):
        text = render_write_request(f"x{separator}environment: staging")
        assert sum(line.startswith("environment:") for line in text.splitlines()) == 1
        assert "\x1b" not in text
    assert "more than a secret" in render_write_request(
        'SELECT 1 /* password="x */; UPDATE t SET a=1; /* " */'
    )
    assert "more than a secret" not in render_write_request('password="Zk39fLq0Pw"')


def test_a_preview_has_the_plans_details_and_renames_reserved_keys(build_probe_server):
    details = {"account": "theirs", "action": "a", "side_effects": "s", "none": None, "blank": "", "zero": 0}
    details |= {"list": [], "tuple": (), "inner": {"names": ["a\u200b"], "on": False}}
    server = build_probe_server(build_plan_handler(preview=details, live=True, side_effects=["It mails."]))
    server.map("probe", "staging", {"id": "a"}, component="web")
    assert server.preview(
        assert_approval_required(server, "act", **STAGING, text="unseen", component="web")
    ) == {
        "project": "acme-crm",
        "environment": "staging (staging)",
        "account": "default",
        "resource": "probe/web a",
        "action": "act: Act",
        "live": True,
        "its account": "theirs",
        "its action": "a",
        "its side_effects": "s",
        "blank": "",
        "zero": 0,
        "list": [],
        "tuple": [],
        "inner": {"names": [r"a\u200b"], "on": False},
        "side_effects": ["It mails."],
    }


def test_a_preview_names_the_account_and_a_live_resource(server):
    server.map("box", "staging", {"id": "a", "live": True}, account="client-a")
    preview = server.preview(assert_approval_required(server, "write_box", **STAGING))
    assert (preview["account"], preview["live"]) == ("client-a", True)


TEST_KEY = "_".join(["sk", "test", "51Hx8ZpQ2mV7cRt4LwYb9NdKe"])
LIVE_KEY = TEST_KEY.replace("test", "live")


def preview_variable(server, key, value, routing=PRODUCTION):
    arguments = {"key": key, "value": value}
    return server.data(
        "perform_action", **routing, action="set_box_variable", arguments=arguments, dry_run=True
    )["preview"]


def test_empty_values_that_are_sent_are_shown(build_probe_server):
    inputs = {"only_tenant": "", "tags": [], "limit": None, "filter": {}}
    server = build_probe_server(build_plan_handler(preview={"inputs": inputs, "note": ""}))
    request = ApprovalService(server.person).get(assert_approval_required(server, "act", **PRODUCTION))
    assert request.preview["inputs"] == inputs
    expected = 'inputs: \n  | only_tenant: ""\n  | tags: []\n  | limit: null\n  | filter: {}\nnote: ""\n'
    assert expected in render_request(request)


@pytest.mark.parametrize(
    ("key", "value"),
    [("API_URL", "https://api.example.com/v1"), ("FEATURE_X", "true"), ("PORT", "8080"), ("SUFFIX", "")],
)
def test_a_value_that_is_no_secret_is_shown_to_the_person(server, key, value):
    preview = server.preview(
        assert_approval_required(server, "set_box_variable", **PRODUCTION, key=key, value=value)
    )
    assert (preview["value"], "warning" in preview) == (value, False)


@pytest.mark.parametrize(
    ("key", "value", "secret", "description"),
    [
        ("STRIPE_KEY", LIVE_KEY, LIVE_KEY, "Stripe"),
        ("DATABASE_URL", "postgres://app:Zk39fLq0Pw@db.example.com/shop", "Zk39fLq0Pw", "db.example.com"),
        ("ADMIN_PASSWORD", "sunshine", "sunshine", "8 characters"),
    ],
)
def test_a_secret_is_described_and_never_stored(server, key, value, secret, description):
    preview = server.preview(
        assert_approval_required(server, "set_box_variable", **PRODUCTION, key=key, value=value)
    )
    assert preview["value"].startswith("(hidden, ")
    assert description in preview["value"]
    server.approved("set_box_variable", **PRODUCTION, key=key, value=value)
    assert secret.encode() not in read_stored_bytes(server)


@pytest.mark.parametrize(
    ("routing", "value", "warning"),
    [
        (PRODUCTION, TEST_KEY, "test-mode value"),
        (STAGING, LIVE_KEY, "live-mode value"),
        (PRODUCTION, "https://staging.example.com", "not named like a production host"),
        (PRODUCTION, "http://localhost:3000", "not named like a production host"),
        (PRODUCTION, "postgres://app:Zk39fLq0Pw@127.0.0.1/shop", "not named like a production host"),
        (PRODUCTION, "https://qzvhrkmwptlb.example.com", "box resource of acme-crm/qa"),
        (
            STAGING,
            "postgres://app:Zk39fLq0Pw@db.qzvhrkmwptlb.example.com/shop",
            "box resource of acme-crm/qa",
        ),
        (PRODUCTION, LIVE_KEY, None),
        (STAGING, TEST_KEY, None),
        (STAGING, "https://staging.example.com", None),
        (PRODUCTION, "https://shop.example.dev", None),
        ({"environment": "qa"}, "https://qzvhrkmwptlb.example.com", None),
    ],
)
def test_a_value_of_another_environment_gets_a_warning(server, routing, value, warning):
    server.map("box", "qa", {"id": "qzvhrkmwptlb"})
    preview = preview_variable(server, "SETTING", value, routing)
    response = server.approved("set_box_variable", **routing, key="SETTING", value=value)
    assert (response["status"], response.get("warning")) == ("ok", preview.get("warning"))
    assert warning in preview["warning"] if warning else "warning" not in preview
