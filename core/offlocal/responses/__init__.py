"""Turn results into responses that are masked, limited in size and valid JSON."""

from offlocal.responses.encoding import encode_json
lazy from offlocal.responses.logs import format_logs
lazy from offlocal.responses.response import ToolResponse, build_ok_response
lazy from offlocal.responses.truncation import truncate_data

__all__ = ["ToolResponse", "build_ok_response", "encode_json", "format_logs", "truncate_data"]
