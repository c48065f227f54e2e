"""A temporary MariaDB server on loopback. Tests skip, saying why, where none is installed."""

import os
import shutil
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

import pytest
lazy import pymysql


@dataclass(frozen=True)
class MariaDb:
    port: int
    password: str

    def connect(self, database: str | None = None):
        return pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user="app",
            password=self.password,
            database=database,
            autocommit=True,
        )

    def create_database(self) -> str:
        """The URL of a new, empty database, for a user with every privilege."""
        name = f"test_{uuid.uuid4().hex}"
        with self.connect() as connection:
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return f"mysql://app:{self.password}@127.0.0.1:{self.port}/{name}"


@pytest.fixture(scope="session")
def mariadb(tmp_path_factory) -> Iterator[MariaDb]:
    pytest.importorskip("pymysql")
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    daemon, install = (shutil.which(name, path=path) for name in ("mariadbd", "mariadb-install-db"))
    if not (daemon and install):
        pytest.skip("needs MariaDB's server programs: apt-get install mariadb-server")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = MariaDb(listener.getsockname()[1], uuid.uuid4().hex)
    directory = tmp_path_factory.mktemp("mariadb")
    init_file = directory / "start.sql"
    init_file.write_text(
        f"GRANT ALL ON *.* TO app@'127.0.0.1' IDENTIFIED BY '{server.password}';\n", encoding="utf-8"
    )
    options = ["--no-defaults", f"--datadir={directory / 'data'}", "--innodb-log-file-size=4M"]
    if os.name == "posix" and os.geteuid() == 0:
        options.append("--user=root")
    subprocess.run([install, *options, "--skip-test-db"], check=True, capture_output=True)
    options += [f"--port={server.port}", "--bind-address=127.0.0.1", "--skip-name-resolve"]
    options += ["--socket=mariadb.sock", f"--init-file={init_file}", f"--log-error={directory / 'log'}"]
    with subprocess.Popen([daemon, *options], stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while True:
                try:
                    server.connect().close()
                    break
                except pymysql.OperationalError:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError((directory / "log").read_text(encoding="utf-8")) from None
                    time.sleep(0.05)
            yield server
        finally:
            process.kill()
