"""The baselines of `read` with `diff`, as resources."""

import asyncio
from urllib.parse import quote, unquote

from mcp import MCPError, types

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.mcp import replies
from lsearch_tui.mcp.running_calls import Context, client_facts
from lsearch_tui.mcp.schemas import Json
from lsearch_tui.mcp.workspace import Workspace

PREFIX = "lsearch://baseline/"
MARKDOWN = "text/markdown"


class Baselines:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    async def _call(self, context: Context, action: str, **params: str) -> Json:
        client = client_facts(context).name
        try:
            return await asyncio.to_thread(
                lambda: self._workspace.helper(client).call(
                    action, {**params, "format": "markdown"}
                )
            )
        except LsearchError as error:
            raise MCPError(types.INVALID_PARAMS, error.message, {"code": error.code}) from None

    async def templates(self, context: Context, _: object) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            name="baseline",
            title="Diff baseline",
            uri_template=PREFIX + "{url}",
            description="The text that the next `read` with `diff` compares a page with.",
            mime_type=MARKDOWN,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def listed(self, context: Context, _: object) -> types.ListResourcesResult:
        saved = (await self._call(context, "baselines list"))["urls"]
        return types.ListResourcesResult(
            resources=[
                types.Resource(name=url, uri=PREFIX + quote(url, safe=""), mime_type=MARKDOWN)
                for url in saved
            ]
        )

    async def read(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not params.uri.startswith(PREFIX):
            raise MCPError(types.INVALID_PARAMS, f"A resource's address begins with {PREFIX}.")
        url = unquote(params.uri.removeprefix(PREFIX))
        baseline = await self._call(context, "baselines show", url=url)
        text = replies.fenced(baseline["text"], baseline["url"])
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, mime_type=MARKDOWN, text=text)]
        )
