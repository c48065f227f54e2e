"""A stdio MCP server of the legacy protocol that misbehaves on request.

Its one argument is a directory. It lists the tools in `tools.json` and appends each call to `calls.jsonl`.
"""

import json
import os
import sys
import time
from pathlib import Path

DIRECTORY = Path(sys.argv[1])


def send_message(**message):
    sys.stdout.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
    sys.stdout.flush()


def simulate_fault(fault):
    if fault == "hang":
        time.sleep(600)
    elif fault == "delay":
        time.sleep(1)
    elif fault == "exit":
        sys.exit(f"fatal: bad key {os.environ.get('FAKE_KEY')}")
    elif fault == "notify":
        send_message(method="notifications/tools/list_changed")
    while fault in ("long_line", "junk_lines", "stderr"):
        stream = sys.stderr if fault == "stderr" else sys.stdout
        stream.write("x" * 65536 if fault == "long_line" else "junk\n" * 1000)


def call_tool(params):
    with (DIRECTORY / "calls.jsonl").open("a") as calls:
        calls.write(json.dumps({"name": params["name"], "arguments": params["arguments"]}) + "\n")
    fault = params["arguments"].get("fault")
    simulate_fault(fault)
    if fault in ("-32602", "-32603"):
        return {"error": {"code": int(fault), "message": "refused"}}
    text = json.dumps({"pid": os.getpid(), "environ": dict(os.environ)})
    content = [{"type": "text", "text": "y " * 1_000_000 if fault == "large" else text}]
    return {"result": {"content": content, "isError": fault == "is_error"}}


def main():
    (DIRECTORY / "started").touch()
    sys.stdout.write("A banner that is not JSON\n")
    for line in sys.stdin:
        request = json.loads(line)
        method = request.get("method")
        if method == "initialize":
            info = {"name": "fake", "version": "1"}
            capabilities = {"tools": {"listChanged": True}}
            result = {"protocolVersion": "2025-06-18", "capabilities": capabilities, "serverInfo": info}
            send_message(id=request["id"], result=result)
        elif method == "tools/list":
            send_message(
                id=request["id"], result={"tools": json.loads((DIRECTORY / "tools.json").read_text())}
            )
        elif method == "tools/call":
            send_message(id=request["id"], **call_tool(request["params"]))
        elif "id" in request:
            send_message(id=request["id"], error={"code": -32601, "message": "Method not found"})


if __name__ == "__main__":
    main()
