import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal.errors import OfflocalError
from offlocal.projects.config.document import Document
from offlocal.projects.config.parser import Config
from tests import REPOSITORY_ROOT

EXAMPLE = (REPOSITORY_ROOT / "config.example.yaml").read_text(encoding="utf-8")
PREFIX = "projects:\n  acme:\n    environments:\n      staging:\n"
ALIAS_EXPANSION = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{last}'] * 9)}]\n"
    for last, name in zip("abcdefghi", "bcdefghij", strict=True)
)
MERGE_EXPANSION = "a0: &a0 {}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{', '.join([f'*a{n}'] * 9)}]}}\n" for n in range(12)
)
SEEDED = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def build_staging_config(*lines):
    return PREFIX + "".join(f"        {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("config", "line", "expected_text"),
    [
        (PREFIX + "policy:\n  require_aproval: [vercel.deploy]\n", 6, "Did you mean 'require_approval'?"),
        (PREFIX + "policy:\n  blocks:\n", 6, "Did you mean 'block'?"),
        (build_staging_config("kind: prodution"), 5, "Did you mean 'production'?"),
        (build_staging_config("knd: staging"), 5, "Did you mean 'kind'?"),
        (build_staging_config("kind: test"), 5, "Choose from"),
        (build_staging_config("kind: staging", "branch: a..b"), 6, "not a valid git branch"),
        (build_staging_config("vercel: {project: a}", "Vercel: {project: b}"), 6, "defined twice"),
        (build_staging_config("vercle: {project: a}"), 5, "Did you mean 'vercel'?"),
        (build_staging_config("vercel:", "  project: a", "  acount: b"), 7, "Did you mean 'account'?"),
        (build_staging_config("vercel:", "  project: a", "  targt:"), 7, "Did you mean 'target'?"),
        (build_staging_config("vercel: {project: a, account: 'b c'}"), 5, "account name"),
        (build_staging_config("vercel: web"), 5, "keys and values"),
        (build_staging_config("vercel: [{project: a}, {project: b}]"), 5, "its own `component`"),
        (build_staging_config("stripe: {mode: tset}"), 5, "Did you mean 'test'?"),
        (build_staging_config("supabase: {project_ref: my-database}"), 5, "20 lowercase letters"),
        (build_staging_config("github:"), 5, "is required"),
        (build_staging_config("kind: production", "kind: staging"), 6, "on line 5 already"),
        (PREFIX + "      Staging:\n", 5, "defined twice"),
        (PREFIX + "  Acme:\n", 5, "defined twice"),
        (PREFIX + "  other: text\n", 5, "'other' must hold keys and values"),
        (PREFIX + "    memory:\n      - {note: hi, environment: stagin}\n", 6, "Did you mean 'staging'?"),
        (
            PREFIX + "policy:\n  block:\n    - vercel.deploy\n    - vercel.delet\n",
            8,
            "Did you mean 'delete'?",
        ),
        (PREFIX + "policy:\n  block: [verce.delete]\n", 6, "Did you mean 'vercel'?"),
        (PREFIX + "policy:\n  block: [delete]\n", 6, "PROVIDER.CAPABILITY"),
        (PREFIX + "policy:\n  block: [*.delete]\n", 6, "in quotes"),
        (PREFIX + "\tkind: staging\n", 5, "a tab"),
        (PREFIX + "    name: \x00\n", 5, "control character"),
        (PREFIX + '    name: "\\ud83d"\n', 5, "not a valid character"),
        (PREFIX + "    name: !!python/name:os.getcwd ''\n", 5, "Tags"),
        (PREFIX + "---\npolicy: {}\n", 5, "another document"),
        (PREFIX.encode() + b"    name: caf\xe9\n", 5, "not UTF-8"),
        ("# nothing yet\n", 1, "Fill the file in"),
        ("projects: &a {x: *a}", 1, "too large or too deep"),
        pytest.param(ALIAS_EXPANSION, 1, "too large or too deep", id="bomb"),
        pytest.param("- " * 3000, 1, "20 levels deep", id="deep"),
        pytest.param("a: " + "[" * 30 + "]" * 30, 1, "20 levels deep", id="brackets"),
        pytest.param(MERGE_EXPANSION, 1, "too large or too deep", id="merge-bomb"),
        pytest.param(
            "projects:\n" + "".join(f" p{n}:\n" for n in range(1001)), 1, "may have 1,000", id="many"
        ),
        (f"```yaml\n{PREFIX}```\n", 1, "code fence"),
        ('name: "\\UFFFFFFFF"', 1, "not a valid character"),
    ],
)
def test_an_error_names_its_line_and_nothing_is_applied(machine, config, line, expected_text):
    output = machine.apply_config(config, code=1)
    assert f"config.yaml, line {line}: " in output
    assert expected_text in output
    assert not machine.context.load_catalog().projects


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_example_applies_in_any_encoding(machine, encoding):
    machine.apply_config(EXAMPLE.replace("Acme CRM", "Acmé 顧客").replace("\n", "\r\n").encode(encoding))
    assert machine.context.load_catalog().projects[0].name == "Acmé 顧客"
    mappings = machine.get_mappings()
    assert len(mappings) == 10
    assert mappings["staging", "github", None].resource == {"owner": "acme", "repo": "crm"}
    assert mappings["staging", "railway", "worker"].resource["serviceId"] == "your-worker-service-id"
    assert mappings["production", "supabase", None].account == "client-a"
    assert all(mapping.confirmed and mapping.origin == "config" for mapping in mappings.values())


def test_scalars_are_read_as_strings(machine):
    machine.apply_config(
        "projects:\n  007:\n    name: 1.10\n    description: 1:30\n    environments:\n"
        "      no: {railway: {project_id: 0123, service_id: 1e3, environment_id: 0x1F}}\n"
        "      on: {github: {repo: a/b, branch: 2027-01-05}}\n"
    )
    (project,) = machine.context.load_catalog().projects
    assert (project.slug, project.name, project.description) == ("007", "1.10", "1:30")
    mappings = machine.get_mappings()
    assert mappings["no", "railway", None].resource == {
        "projectId": "0123",
        "serviceId": "1e3",
        "environmentId": "0x1F",
    }
    assert mappings["on", "github", None].resource["branch"] == "2027-01-05"


def test_no_break_spaces_from_a_web_page_are_spaces(machine):
    machine.apply_config(build_staging_config("github: {repo: a/b, branch: main}").replace(" ", "\u00a0"))
    assert machine.get_mappings()["staging", "github", None].resource["branch"] == "main"


def test_anchors_and_merges_work(machine):
    machine.apply_config(
        "projects:\n  acme:\n    environments:\n"
        "      staging: &base {github: {repo: a/b}, stripe: {mode: test}}\n"
        "      production: {stripe: {mode: live}, <<: *base}\n"
    )
    assert machine.get_mappings()["production", "stripe", None].resource == {"mode": "live"}
    assert machine.get_mappings()["production", "github", None].resource["repo"] == "b"


def test_a_token_in_the_config_is_refused_and_not_repeated(machine):
    token = "ghp_" + "aB3dE6gH9" * 4
    assert token not in machine.apply_config(build_staging_config(f"vercel: {{project: {token}}}"), code=1)
    assert not machine.context.load_catalog().projects


def test_a_file_that_is_too_large_or_misnamed_is_refused(machine):
    machine.write(".offlocal/config.yml", PREFIX)
    assert "Rename it" in machine.run("init", code=1).output
    assert "larger than" in machine.apply_config("#" * 300_000, code=1)


@SEEDED
@given(st.lists(st.sampled_from([*"a:-[]{},'\"\n\t #?!|>%\\", "&x ", "*x", "<<: ", "a: ", "\\U", "---"])))
def test_any_text_gives_data_or_a_message_with_a_line(parts):
    try:
        data = Document("".join(parts), "file").data
    except OfflocalError as error:
        assert error.message.startswith("file, line ")
    else:
        assert isinstance(data, dict | list | str | None)


SCALARS = st.text("a01 :#-*&'\"\né😀", max_size=5) | st.sampled_from(["no", "null", "<<", "1e3"])


@SEEDED
@given(st.dictionaries(SCALARS, SCALARS | st.lists(SCALARS, max_size=2), max_size=3))
def test_written_data_is_read_back_unchanged(data):
    assert Document(yaml.safe_dump(data), "file").data == data


def test_any_edit_of_the_example_gives_a_config_or_an_error_with_a_line(machine):
    replacements = st.sampled_from(["", " ", "\n", ": ", "- ", "[a]", "{a: b}", "~", "x", "#", "\t"])

    @settings(SEEDED, max_examples=60)
    @given(st.integers(EXAMPLE.index("projects:"), len(EXAMPLE)), st.integers(0, 30), replacements)
    def assert_parses_or_names_line(start, length, replacement):
        text = EXAMPLE[:start] + replacement + EXAMPLE[start + length :]
        try:
            Config(text, "file", machine.context.app)
        except OfflocalError as error:
            assert 1 <= int(error.message.removeprefix("file, line ").split(":")[0]) <= text.count("\n") + 1

    assert_parses_or_names_line()


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Staging", "staging"), ("' STAGE '", "staging"), ("Prod", "production"), ("dev", "development")],
)
def test_enumerated_values_accept_other_spellings(machine, text, kind):
    config = build_staging_config(f"kind: {text}", "Stripe: {mode: TEST}")
    machine.apply_config(config + "policy: {block: [Vercel.Env-Change, provider.Destructive SQL]}")
    assert machine.get_environment("staging").environment.kind == kind
    assert machine.get_mappings()["staging", "stripe", None].resource == {"mode": "test"}
    assert [rule.match for rule in machine.context.load_catalog().rules] == [
        {"provider": "vercel", "capability": "env_change"},
        {"capability": "destructive_sql"},
    ]
