"""Searching, as a short numbered list."""

from typing import Any

from lsearch_tui.actions.search import Searched
from lsearch_tui.mcp.replies import ToolReply, budget, fenced, fitting
from lsearch_tui.mcp.schemas import Json, fields_of, record
from lsearch_tui.mcp.tool import MAX_TOKENS, TIMEOUT, tool
from lsearch_tui.mcp.tool_call import ToolCall

PASSAGE_CHARS = 1200


class SearchReply(Searched):
    truncated: bool


def _entry(result: Json, content: Json) -> str:
    lines = [f"{result['rank']}. {result['title']}", result["url"], result["snippet"]]
    if content:
        why = "blocked" if content.get("blocked") else content.get("error", {}).get("code")
        lines.append(f"(not read: {why})" if why else content["text"])
    return "\n".join(filter(None, lines))


@tool(
    "Search the web",
    record(
        fields_of(
            "search",
            query="",
            engine="google, bing, brave, duckduckgo, baidu; a,b falls back; all merges",
            limit="",
            site="",
            freshness="",
            lang="",
            region="",
            focus="Also read the results, for passages about this",
        )
        | MAX_TOKENS
        | TIMEOUT,
        "query",
    ),
    SearchReply,
    moves_tab=True,
)
def search(call: ToolCall, max_tokens: int | None = None, **params: Any) -> ToolReply:
    """Search the web. Gives ranked titles, URLs and snippets."""
    tokens = budget(max_tokens)
    answer = call.run("search", {**params, "content_chars": PASSAGE_CHARS})
    found, meta = answer["search"], answer["meta"]
    results = found["results"]
    brief = ("url", "text", "blocked", "error")
    contents = [{k: v for k, v in c.items() if k in brief} for c in found.get("contents", ())]
    pairs = fitting(list(zip(results, contents or [{}] * len(results), strict=True)), tokens)
    found["results"] = results[: len(pairs)]
    if contents:
        found["contents"] = contents[: len(pairs)]
    remarks = [f"{len(pairs)} results from {answer['engine']}."]
    if truncated := len(pairs) < len(results):
        remarks.append(f"Raise maxTokens for the other {len(results) - len(pairs)}.")
    if found["blocked"]:
        remarks = [
            f"{answer['engine']} blocked the search ({found['blockedKind']}).",
            found["hint"],
        ]
    remarks += [f"Passed over {p['engine']}: {p['reason']}." for p in meta.get("passedOver", ())]
    for engine, filters in meta.get("ignoredFilters", {}).items():
        remarks.append(f"{engine} ignored: {', '.join(filters)}.")
    text = " ".join(remarks)
    if pairs:
        listing = "\n\n".join(_entry(*pair) for pair in pairs)
        text += "\n" + fenced(listing, found["url"], tokens)
    return ToolReply(text, {**answer, "truncated": truncated})
