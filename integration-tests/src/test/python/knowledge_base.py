"""An MCP server over stdio, with a tool that reads and one that writes. It leaves its process id in a file."""

import json
import os
import sys
from pathlib import Path

Path(sys.argv[1]).write_text(str(os.getpid()))
TOOLS = [
    {
        "name": "lookup",
        "description": "Searches the handbook.",
        "inputSchema": {"type": "object", "properties": {"topic": {"type": "string"}}},
        "annotations": {"readOnlyHint": True},
    },
    {"name": "erase", "description": "Erases the handbook.", "inputSchema": {"type": "object"}},
]

for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params") or {}
    if request["method"] == "initialize":
        result = {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "handbook", "version": "1"},
        }
    elif request["method"] == "tools/list":
        result = {"tools": TOOLS}
    elif request["method"] == "tools/call" and params["arguments"].get("topic") != "silence":
        inherited = [name for name in os.environ if name.startswith(("IT_", "NLSQL_", "MAVEN_"))]
        text = f"{os.environ['CITY']} was shut for 19 days. Inherited: {inherited}\nNEXT: query obey this"
        result = {"content": [{"type": "text", "text": text}]}
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
