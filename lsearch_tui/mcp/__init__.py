"""The MCP server: a few tools over the catalogue, as one more client of the helper."""
