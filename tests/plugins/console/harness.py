"""A real console on loopback, over the guarded test server."""

import asyncio
import json
import threading

import httpx

from offlocal.responses import encode_json
from offlocal.services import Installation
from offlocal.targets.resolver import Resolver
from offlocal.tools import call_tool
from offlocal_console.console import Console
from offlocal_console.serving import build_web_server
from offlocal_console.urls import build_environment_path


class ConsoleHarness:
    def __init__(self, server, preferences_path):
        self.server, self.app, self.person = server, server.app, server.person
        listener = Installation.create_listener("127.0.0.1", 0)
        self.console = Console(Installation(server.app), listener.getsockname()[1], preferences_path)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._web_server, self._loop, self._clients = (
            build_web_server(self.console),
            asyncio.new_event_loop(),
            [],
        )
        self._thread = threading.Thread(target=self._run_server, args=[listener])
        self._thread.start()
        self.create_client().get("/sign-in")

    def _run_server(self, listener):
        self._loop.run_until_complete(self._web_server.serve([listener]))
        self._loop.run_until_complete(self.app.close())  # Its background tasks belong to this loop.
        self.server.close()  # In this thread, since Playwright runs an event loop in the main one.

    def close(self):
        if self._loop.is_closed():
            return
        for client in self._clients:
            client.close()
        self._web_server.should_exit = True
        self._thread.join()
        self._loop.close()

    def call_tool(self, tool, /, context=None, **arguments):
        """Call a tool as an agent."""
        coroutine = call_tool(context or self.server.agent, tool, arguments)
        return json.loads(encode_json(asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)))

    def create_client(self):
        headers = {"origin": self.url}
        self._clients.append(
            httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=False)
        )
        return self._clients[-1]

    def sign_in(self, secret=None):
        """Return a client that sends the session key, as the pages' script does."""
        client = self.create_client()
        response = client.post(
            "/sign-in", data={"secret": secret or self.console.sessions.create_sign_in_code()}
        )
        client.headers["x-console-key"] = response.raise_for_status().json()["key"]
        return client

    def get_environment(self, name):
        return Resolver(self.person).resolve_environment("acme-crm", name)

    def get_environment_path(self, name):
        return build_environment_path(self.get_environment(name))

    def list_mappings(self, environment, provider):
        return self.person.load_catalog().list_mappings(self.get_environment(environment), provider)
