"""An SQL expression that encodes columns as JSON text."""

from typing import Any

from sqlalchemy import Boolean, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class JsonItems(FunctionElement[str]):
    """Its arguments as JSON values, separated by a comma and a space. Non-ASCII text is not escaped."""

    type = Text()
    inherit_cache = True


@compiles(JsonItems, "postgresql")
def _compile_for_postgres(element: JsonItems, compiler: SQLCompiler, **options: Any) -> str:
    items = (
        f"coalesce(to_json({compiler.process(column, **options)})::text, 'null')"
        for column in element.clauses
    )
    return f"concat_ws(', ', {', '.join(items)})"


@compiles(JsonItems, "sqlite")
def _compile_for_sqlite(element: JsonItems, compiler: SQLCompiler, **options: Any) -> str:
    items = []
    for column in element.clauses:
        name = compiler.process(column, **options)
        # Any column can hold a value of the wrong type. That becomes an empty item, which is not JSON.
        items.append(
            f"case {name} when 1 then 'true' when 0 then 'false' end"
            if isinstance(column.type, Boolean)
            else f"case when {name} is null then 'null' when {name} < x'' then json_quote({name}) end"
        )
    return f"printf('{', '.join(['%s'] * len(items))}', {', '.join(items)})"
