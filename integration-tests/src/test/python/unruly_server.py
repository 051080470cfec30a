"""An MCP server over stdio that misbehaves as its second argument says. Its first names a file for its process id."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

MODE = sys.argv[2]
if MODE == "launcher":
    sys.exit(subprocess.call([sys.executable, __file__, sys.argv[1], "stubborn"]))
Path(sys.argv[1]).write_text(str(os.getpid()))
if MODE == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
elif MODE == "stillborn":
    sys.stderr.write(f"No handbook for {os.environ['KEY'].removeprefix('Bearer ')}")
    sys.exit(1)
elif MODE == "chatty":
    print("Handbook server is ready.\n", flush=True)


def tools(cursor: str | None) -> dict[str, object]:
    """One tool to a page, with the useful one last."""
    name = "lookup" if cursor else "first"
    tool = {"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
    return {"tools": [tool]} if cursor and MODE != "endless" else {"tools": [tool], "nextCursor": f"{cursor}+"}


def lookup() -> dict[str, object]:
    text = "Shut for a fête."
    if MODE == "dies":
        sys.exit("Out of paper")
    if MODE == "structured":
        return {"content": [], "structuredContent": {"says": text}}
    if MODE == "resource":
        return {"content": [{"type": "resource", "resource": {"uri": "handbook:1", "text": text}}]}
    return {"content": [{"type": "text", "text": text * (1_000_000 if MODE == "huge" else 1)}]}


for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params") or {}
    if request["method"] == "initialize":
        result = {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": MODE, "version": "1"},
        }
    elif request["method"] == "tools/list":
        result = tools(params.get("cursor"))
    elif request["method"] == "tools/call":
        result = lookup()
    else:
        continue
    reply = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}, ensure_ascii=False)
    sys.stdout.buffer.write(reply.encode() + b"\n")
    sys.stdout.flush()
if MODE == "stubborn":
    time.sleep(90)
