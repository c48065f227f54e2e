"""The resource model of a Stripe mapping: one mode of one account."""

from typing import Literal

from pydantic import Field

from offlocal.plugin import Call, Environment, Resource

Mode = Literal["test", "live"]
KEY_VARIABLES: dict[Mode, str] = {"test": "STRIPE_TEST_SECRET_KEY", "live": "STRIPE_LIVE_SECRET_KEY"}


class StripeResource(Resource):
    mode: Mode = Field(description="test uses the test key. live moves real money.")
    account_id: str | None = Field(
        default=None,
        pattern=r"^acct_[A-Za-z0-9]+$",
        description="Starts with acct_. If it is set, a key of any other account is rejected.",
    )

    def label(self) -> str:
        return f"{self.mode} mode" + (f" of {self.account_id}" if self.account_id else "")

    def build_canonical_key(self, account_id: str | None) -> str:
        """The canonical key of this mode in one account, or in an account that is not named."""
        return f"{account_id}/{self.mode}" if account_id else self.mode

    def canonical_keys(self, environment: Environment) -> set[str]:
        return {self.build_canonical_key(self.account_id)}

    def is_live(self) -> bool:
        return self.mode == "live"

    def credential_variables(self) -> tuple[str, ...]:
        return (KEY_VARIABLES[self.mode],)


StripeCall = Call[StripeResource]
