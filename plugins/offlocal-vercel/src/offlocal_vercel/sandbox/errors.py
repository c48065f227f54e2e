"""Error responses in Vercel's format."""

from typing import Any

from starlette.responses import JSONResponse


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str, **extra_fields: Any) -> None:
        self.response = JSONResponse({"error": {"code": code, "message": message, **extra_fields}}, status)
