/** The MCP server: read-only tools for another program's model, on the official SDK. */
@NullMarked
package dev.nlsql.example.internal.mcp;

import org.jspecify.annotations.NullMarked;
