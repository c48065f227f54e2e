"""The environment variables that a client must forward to the server."""

from offlocal.application import Application
from offlocal.auth.credentials import get_account_variable

_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
NETWORK_VARIABLES = (*_PROXY_VARIABLES, *map(str.lower, _PROXY_VARIABLES), "SSL_CERT_FILE", "SSL_CERT_DIR")
# Needed to locate the keyring and its index.
_KEYRING_VARIABLES = ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_DATA_HOME")


def list_forwarded_variables(app: Application) -> list[str]:
    """Return the providers' variables for every known account, and the settings that are set."""
    names = []
    mappings = app.load_catalog().mappings
    for plugin in app.registry.plugins.values():
        spec = plugin.spec
        mapped_accounts = [mapping.account for mapping in mappings if mapping.provider == plugin.name]
        for account in (None, *app.credentials.list_accounts(spec.credentials), *mapped_accounts):
            names += [
                get_account_variable(variable, account) for variable in (*spec.credentials, *spec.settings)
            ]
    for name in sorted(app.settings.environ.keys() - {"OFFLOCAL_HOME", "OFFLOCAL_TOKEN"}):
        if name.startswith("OFFLOCAL_") or name in ("AUDIT_LOG", *_KEYRING_VARIABLES, *NETWORK_VARIABLES):
            names.append(name)
    return list(dict.fromkeys(names))
