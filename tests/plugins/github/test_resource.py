import subprocess
import sys

import pytest
from pydantic import ValidationError

from offlocal.plugin import Environment
from offlocal_github.resource import Repository


@pytest.mark.parametrize(
    "fields",
    [
        {"repo": "acme/crm"},
        {"repo": " acme/crm.git "},
        {"owner": "acme", "repo": "crm"},
        {"owner": "acme", "repo": "acme/crm"},
        {"owner": None, "repo": "acme/crm"},
    ],
)
def test_forms_of_one_repository(fields):
    assert Repository.model_validate(fields).fields() == {"owner": "acme", "repo": "crm"}


@pytest.mark.parametrize(
    "fields",
    [
        {"repo": "crm"},
        {"repo": "acme/.."},
        {"repo": "acme/crm/issues"},
        {"repo": "acme/{}"},
        {"repo": "acme/crm?x=1"},
        {"repo": "https://github.com/acme/crm"},
        {"owner": "other", "repo": "acme/crm"},
        {"owner": "..", "repo": "crm"},
        {"repo": "acme/crm", "branch": "other:main"},
        {"repo": "acme/crm", "brnach": "main"},
    ],
)
def test_an_invalid_repository_is_rejected(fields):
    with pytest.raises(ValidationError):
        Repository.model_validate(fields)


def test_case_and_branch_do_not_make_another_resource():
    staging = Environment("staging", "staging")
    other_spelling = Repository.model_validate({"repo": "Acme/CRM.git", "branch": "staging"})
    assert other_spelling.canonical_keys(staging) == {"acme/crm"}
    assert other_spelling.label() == "Acme/CRM@staging"


def test_importing_the_plugin_loads_no_http_or_database_library():
    code = "import sys, offlocal_github; print(*{'httpx', 'starlette', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
