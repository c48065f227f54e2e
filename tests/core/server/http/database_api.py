"""A fake of Supabase's query endpoint on loopback that counts each statement that reaches it."""

import asyncio
import re
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import JSONResponse

from offlocal.auth.principal import Principal
from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.cli.demo.server import serve_fake_providers
from offlocal.context import RequestContext
from offlocal.models.enums import Role
from offlocal.settings import Settings
from offlocal.tools import create_application

_ROWS = [{"id": number, "name": f"customer {number}"} for number in range(20)]


class DatabaseApi:
    def __init__(self):
        self.received = Counter()
        self.paused = threading.Event()
        """While it is set, statements with the word `slow` get no answer."""
        self.variables = {}
        self.person = None

    async def __call__(self, scope, receive, send):
        statement = (await Request(scope, receive).json())["query"]
        # The plugin wraps a write in a script that counts its rows.
        insert = re.search(r"insert into \w+ values \([^)]*\)", statement)
        self.received[insert[0] if insert else statement] += 1
        while "slow" in statement and self.paused.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await JSONResponse(_ROWS, 201)(scope, receive, send)


@contextmanager
def run_database_api(home, **variables):
    """Also sets up acme-crm in the store, with staging and production mapped to the fake."""
    app = create_application(Settings.load(home, {"OFFLOCAL_PLUGINS": "supabase", **variables}))
    fake_providers, api = FakeProviders(app.registry.plugins.values()), DatabaseApi()
    fake_providers.parts["supabase"] = replace(fake_providers.parts["supabase"], app=api)
    api.person = RequestContext(app, Principal("test", Role.ADMIN))
    fake_providers.create_sample_project(api.person)
    with serve_fake_providers(fake_providers) as api_variables:
        api.variables = {**api_variables, **variables}
        try:
            yield api
        finally:
            api.paused.clear()
            app.close_database()
