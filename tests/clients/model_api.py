"""A model API on loopback that makes a fixed list of tool calls, in each client's wire format."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict | str


class AnthropicMessages:
    def is_agent_request(self, request):
        return bool(request.get("tools"))

    def list_results(self, request):
        return [
            _extract_text(block["content"])
            for message in request["messages"]
            for block in message["content"]
            if isinstance(block, dict) and block["type"] == "tool_result"
        ]

    def build_events(self, call, call_id):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": call_id, "type": "message", "role": "assistant", "model": "mock", "content": []}
        if call:
            block = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
        return [
            {"type": "message_start", "message": {**message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": "tool_use" if call else "end_turn"},
                "usage": usage,
            },
            {"type": "message_stop"},
        ]


class OpenAIResponses:
    def is_agent_request(self, request):
        return "format" not in (request.get("text") or {})

    def list_results(self, request):
        items = request["input"]
        return [
            _extract_text(item["output"]) for item in items if item.get("type") == "custom_tool_call_output"
        ]

    def build_events(self, call, call_id):
        if call:
            item = {
                "type": "custom_tool_call",
                "call_id": call_id,
                "name": call.name,
                "input": call.arguments,
            }
        else:
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": "done"}],
            }
        return [
            {"type": "response.created", "response": {"id": call_id}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call_id}},
        ]


class OpenAIChat:
    def is_agent_request(self, request):
        return bool(request.get("tools"))

    def list_results(self, request):
        return [
            _extract_text(message["content"]) for message in request["messages"] if message["role"] == "tool"
        ]

    def build_events(self, call, call_id):
        delta = {"content": "done"}
        if call:
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
        return [
            {"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}]}
        ]


class GeminiContent:
    def is_agent_request(self, request):
        return bool(request.get("tools"))

    def list_results(self, request):
        return [
            "\n".join(map(str, part["functionResponse"]["response"].values()))
            for content in request["contents"]
            for part in content["parts"]
            if "functionResponse" in part
        ]

    def build_events(self, call, call_id):
        part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "done"}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


@contextmanager
def serve_model_api(wire_format, calls):
    """Yield the base URL and the list of the agent's requests. Each response makes the next of `calls`."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            index = len(calls)  # Requests for a conversation title get plain text.
            if wire_format.is_agent_request(request):
                requests.append(request)
                index = len(wire_format.list_results(request))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in wire_format.build_events(
                calls[index] if index < len(calls) else None, f"call_{index}"
            ):
                event_line = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{event_line}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def _extract_text(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
