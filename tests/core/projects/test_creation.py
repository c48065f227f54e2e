"""Creating projects and environments."""

from datetime import UTC, datetime

import pytest
import time_machine

from offlocal.projects import environments, projects


@pytest.mark.parametrize("name", ["production", "Production", " PRODUCTION "])
def test_creating_what_exists_changes_nothing(server, name):
    assert (
        server.call("add_environment", name=name, kind="development")["environment"]["kind"] == "production"
    )
    assert server.call("create_project", name="Other", slug="ACME crm")["project"]["name"] == "Acme CRM"


@pytest.mark.parametrize("name", ["main", "eu", "prod-test", "stаging"])
def test_an_unclear_name_is_production(server, name):
    assert server.call("add_environment", name=name)["environment"]["kind"] == "production"


def test_records_keep_their_order_on_a_coarse_clock(guarded):
    person, names = guarded(sandbox=False).person, list("abcdefghij")
    with time_machine.travel(datetime(2027, 1, 4, tzinfo=UTC), tick=False):
        project, _ = projects.create_project(person, "Shop")
        for name in names:
            environments.add_environment(person, project, name)
    assert [environment.name for environment in person.load_catalog().environments] == names
