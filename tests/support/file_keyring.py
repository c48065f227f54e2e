"""A keyring in a directory, so that no test touches the real one."""

import os
from pathlib import Path
from urllib.parse import quote

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 0

    def _get_path(self, service, name):
        return Path(os.environ["TEST_KEYRING"]) / quote(f"{service}/{name}", safe="")

    def get_password(self, service, name):
        path = self._get_path(service, name)
        return path.read_bytes().decode() if path.exists() else None

    def set_password(self, service, name, value):
        self._get_path(service, name).parent.mkdir(exist_ok=True)
        self._get_path(service, name).write_bytes(value.encode())

    def delete_password(self, service, name):
        self._get_path(service, name).unlink()
