"""The adapters, on the real frameworks and drivers."""

import pytest

from tests.plugins.runtime.support import run_app


def assert_n_plus_one_and_error_reported(completed_process, report, *, route, query_count, failing_route):
    assert completed_process.returncode == 0, completed_process.stderr
    [stats] = [item for item in report["info"]["queries_per_request"] if "repeated" in item]
    assert (stats["route"], stats["requests"], stats["max_queries"]) == (route, 2, query_count)
    assert stats["repeated"]["times"] == 6
    [error] = [item for item in report["errors"] if "ZeroDivisionError" in item["message"]]
    assert (error["count"], failing_route in error["message"], "main.py:" in error["where"]) == (
        1,
        True,
        True,
    )
    return stats


def test_fastapi_with_sqlalchemy(checkout):
    completed_process, report = run_app(
        checkout,
        """
        from fastapi import APIRouter, FastAPI
        from fastapi.testclient import TestClient
        from sqlalchemy import create_engine, text
        from offlocal_runtime import attach
        engine = create_engine("sqlite:///app.db")
        app, router = FastAPI(version="2.1"), APIRouter()
        attach(app=app, db=engine)
        @router.get("/carts/{cart}")
        def cart(cart: int):
            with engine.connect() as db:
                db.execute(text("SELECT 'other', 1"))
                return [db.scalar(text("SELECT :n"), {"n": n}) + 1 for n in range(6)]
        @router.get("/few")
        def few():
            with engine.connect() as db:
                return [db.scalar(text("SELECT 1")) for _ in range(4)]
        @router.post("/fail")
        async def fail(): 1 / 0
        app.include_router(router, prefix="/v1")
        engine.connect().close()
        with TestClient(app, raise_server_exceptions=False) as client:
            assert client.get("/v1/carts/1").json() == client.get("/v1/carts/2").json() == [1, 2, 3, 4, 5, 6]
            client.get("/v1/few")
            assert client.post("/v1/fail").status_code == 500
        """,
    )
    stats = assert_n_plus_one_and_error_reported(
        completed_process, report, route="GET /v1/carts/{cart}", query_count=7, failing_route="POST /v1/fail"
    )
    assert "main.py:" in stats["repeated"]["where"]
    assert {"GET /v1/carts/{cart}", "POST /v1/fail"} <= set(report["info"]["routes"])
    assert (report["info"]["version"], report["info"]["name"]) == ("2.1", "acme:main")


def test_starlette_with_async_sqlalchemy_attached_during_its_lifespan(checkout):
    completed_process, report = run_app(
        checkout,
        """
        from contextlib import asynccontextmanager
        from sqlalchemy import text
        from sqlalchemy.ext.asyncio import create_async_engine
        from starlette.applications import Starlette
        from starlette.responses import Response
        from starlette.routing import Mount, Route
        from starlette.testclient import TestClient
        from offlocal_runtime import attach
        engine = create_async_engine("sqlite+aiosqlite:///app.db")
        async def cart(request):
            async with engine.connect() as db:
                for n in range(6): await db.execute(text(f"SELECT {n}"))
            return Response()
        @asynccontextmanager
        async def lifespan(app):
            attach(app=app, db=engine)
            yield
            await engine.dispose()
        routes = [Mount("/v1", routes=[Route("/carts/{cart}", cart)]), Route("/fail", lambda request: 1 / 0)]
        with TestClient(Starlette(routes=routes, lifespan=lifespan), raise_server_exceptions=False) as client:
            for path in ("/v1/carts/1", "/v1/carts/2", "/fail"): client.get(path)
        """,
    )
    assert_n_plus_one_and_error_reported(
        completed_process, report, route="GET /v1/carts/{cart}", query_count=6, failing_route="GET /fail"
    )
    assert report["info"]["routes"] == ["GET /v1/carts/{cart}", "GET /fail"]


@pytest.mark.parametrize("driver", ["sqlite3", "psycopg"])
def test_flask_with_a_driver(checkout, driver, request):
    target = request.getfixturevalue("postgres").create_database() if driver == "psycopg" else "app.db"
    completed_process, report = run_app(
        checkout,
        f"""
        import flask, {driver}
        from offlocal_runtime import attach
        db = {driver}.connect("{target}")
        db.execute("CREATE TABLE carts (owner text)"); db.commit()
        app = flask.Flask(__name__)
        app.secret_key = "flask-signing-words"
        attach(app=app, db=db, config=app.config)
        @app.get("/carts/<int:cart>")
        def cart(cart):
            return [db.execute(f"SELECT * FROM carts WHERE owner = 'b{{n}}'").fetchall() for n in range(6)]
        app.add_url_rule("/fail", "fail", lambda: 1 / 0)
        for path in ("/carts/1", "/carts/2", "/fail"): app.test_client().get(path)
        """,
    )
    stats = assert_n_plus_one_and_error_reported(
        completed_process, report, route="GET /carts/<int:cart>", query_count=6, failing_route="/fail"
    )
    assert stats["repeated"]["sql"] == "SELECT * FROM carts WHERE owner = ?"
    assert (report["config"]["SECRET_KEY"], report["tables"]) == ("[REDACTED]", ["carts"])
    assert "GET /carts/<int:cart>" in report["info"]["routes"]


@pytest.mark.parametrize("engine", ["sqlite3", "postgresql", "mysql"])
def test_django_under_wsgi_and_asgi(checkout, engine, request):
    fixture = {"postgresql": "postgres", "mysql": "mariadb"}.get(engine)
    url = request.getfixturevalue(fixture).create_database() if fixture else "sqlite:///app.db"
    completed_process, report = run_app(
        checkout,
        f"""
        import asyncio, pymysql, urllib.parse
        pymysql.install_as_MySQLdb()
        from django.conf import settings
        url = urllib.parse.urlsplit("{url}")
        database = dict(NAME=url.path[1:], USER=url.username, PASSWORD=url.password)
        database.update(HOST=url.hostname, PORT=url.port)
        settings.configure(
            ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="django-signing-words",
            DATABASES={{"default": {{"ENGINE": "django.db.backends.{engine}", **database}}}},
        )
        from django.core.wsgi import get_wsgi_application
        from django.db import connection, models
        from django.http import JsonResponse
        from django.test import AsyncClient, Client
        from django.urls import include, path
        from offlocal_runtime import attach
        attach(app=get_wsgi_application(), db=connection, config=settings)
        class Cart(models.Model):
            class Meta: app_label = "shop"
        with connection.schema_editor() as editor: editor.create_model(Cart)
        def cart(request, cart):
            return JsonResponse([Cart.objects.filter(id=n).exists() for n in range(6)], safe=False)
        urlpatterns = [path("v1/", include([path("carts/<int:cart>", cart)])), path("fail", lambda _: 1 / 0)]
        assert Client().get("/v1/carts/1").status_code == 200
        assert asyncio.run(AsyncClient().get("/v1/carts/2")).status_code == 200
        Client(raise_request_exception=False).get("/fail")
        """,
    )
    stats = report["info"]["queries_per_request"][0]
    # A new connection's own set-up counts too, and differs by database.
    assert 6 <= stats["max_queries"] <= 9
    assert_n_plus_one_and_error_reported(
        completed_process,
        report,
        route="GET /v1/carts/<int:cart>",
        query_count=stats["max_queries"],
        failing_route="/fail",
    )
    assert report["info"]["routes"] == ["/v1/carts/<int:cart>", "/fail"]
    assert (report["config"]["SECRET_KEY"], report["tables"]) == ("[REDACTED]", ["shop_cart"])
