"""A temporary PostgreSQL server on loopback. Tests skip, saying why, where none is installed."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
lazy import pwd

import psycopg
import pytest


@dataclass(frozen=True)
class Postgres:
    port: int
    password: str

    @property
    def url(self) -> str:
        """The superuser's URL for the `postgres` database."""
        return self._build_url("postgres")

    def create_database(self) -> str:
        """The superuser's URL for a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._build_url(name)

    def _build_url(self, database: str) -> str:
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/{database}"


@contextmanager
def running_postgres() -> Iterator[Postgres]:
    programs, account = find_program_directory(), get_process_account()
    server = Postgres(_find_free_port(), uuid.uuid4().hex)
    with tempfile.TemporaryDirectory(prefix="offlocal-postgres-") as name:
        directory = Path(name)
        data, log, password = directory / "data", directory / "log", directory / "password"
        password.write_text(server.password, encoding="utf-8")
        if account:
            for path in (directory, password):
                shutil.chown(path, account["user"])

        def run(program: str, *arguments: object) -> None:
            command = [str(part) for part in (programs / program, "-D", data, *arguments)]
            with log.open("ab") as output:
                completed = subprocess.run(command, cwd=directory, stdout=output, stderr=output, **account)
            if completed.returncode:
                raise RuntimeError(f"{program} failed:\n{log.read_text(encoding='utf-8', errors='replace')}")

        run("initdb", "-Upostgres", "-Amd5", f"--pwfile={password}", "-EUTF8", "--no-locale", "--no-sync")
        with (data / "postgresql.conf").open("a", encoding="utf-8") as settings:
            settings.write(f"port={server.port}\nlisten_addresses='127.0.0.1'\n")
            settings.write("unix_socket_directories=''\nfsync=off\n")
        run("pg_ctl", "--wait", "start")
        try:
            yield server
        finally:
            run("pg_ctl", "--wait", "--mode=immediate", "stop")


@pytest.fixture(scope="session")
def postgres() -> Iterator[Postgres]:
    with running_postgres() as server:
        yield server


def find_program_directory() -> Path:
    # Debian keeps the server's programs off PATH.
    for candidate in ("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)):
        if path := shutil.which(candidate):
            return Path(path).resolve().parent
    pytest.skip("needs PostgreSQL's server programs (initdb and pg_ctl): apt-get install postgresql")


def get_process_account() -> dict:
    """PostgreSQL refuses to run as root, so root runs it as `nobody`."""
    if os.name != "posix" or os.geteuid() != 0:
        return {}
    nobody_user = pwd.getpwnam("nobody")
    return {"user": nobody_user.pw_uid, "group": nobody_user.pw_gid, "extra_groups": []}


def _find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
