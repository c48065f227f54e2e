"""Builds test tokens, so that none is written out in the source."""

import hmac
import json
from base64 import urlsafe_b64encode

DEMO_SIGNING_KEY = "super-secret-jwt-token-with-at-least-32-characters-long"


def encode_segment(content):
    return urlsafe_b64encode(content).decode().rstrip("=")


def build_jwt(signing_key="private", **claims):
    header = {"alg": "HS256", "typ": "JWT"}
    signed_text = ".".join(encode_segment(json.dumps(segment).encode()) for segment in (header, claims))
    signature = hmac.digest(signing_key.encode(), signed_text.encode(), "sha256")
    return f"{signed_text}.{encode_segment(signature)}"
