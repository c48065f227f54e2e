"""Markers and containers are recognised through `type` aliases."""

from typing import Annotated

import pytest
from pydantic import Field

from offlocal.plugin import Action, Secret, Sql
from offlocal.registry.parameters import ModelParameters

type SecretAlias = Secret
type NestedAlias = SecretAlias | None
type OptionalOf[T] = T | None
type SqlAlias = Sql
type Tags = list[str]


def build_parameters(annotation):
    async def act(call, other: str, value: annotation):
        """Act."""

    return ModelParameters(Action.of(act, capability="write"))


@pytest.mark.parametrize(
    "annotation",
    [
        Secret,
        SecretAlias,
        NestedAlias,
        SecretAlias | None,
        OptionalOf[Secret],
        Annotated[SecretAlias, Field(description="A")],
    ],
    ids=["plain", "alias", "nested", "optional", "generic", "annotated"],
)
def test_a_secret_is_recognised_through_an_alias(annotation):
    parameters = build_parameters(annotation)
    assert parameters.secret_name == "value"
    assert parameters.build_schema()["properties"]["value"]["type"] == "string"


def test_sql_and_containers_are_recognised_through_an_alias():
    assert build_parameters(SqlAlias).sql_names == ["value"]
    assert build_parameters(Tags | None).container_types == {"value": list}
    assert build_parameters(Tags).secret_name is None
