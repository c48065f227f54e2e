"""A keyring backend in memory, so that a test never writes to the developer's own keyring."""


class MemoryKeyring:
    def __init__(self) -> None:
        self.passwords: dict[str, str] = {}

    def get_password(self, _service: str, name: str) -> str | None:
        return self.passwords.get(name)

    def set_password(self, _service: str, name: str, value: str) -> None:
        self.passwords[name] = value

    def delete_password(self, _service: str, name: str) -> None:
        del self.passwords[name]
