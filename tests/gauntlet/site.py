"""The gauntlet's pages, and the judge of what they report.

A page calls `report(text)` for every effect that it sees, wanted or not. A task has passed when
its reports, in any order, equal one of its `accept` lists.
"""

import json
from pathlib import Path

from tests.support.site import Reply

FOLDER = Path(__file__).parent
TASKS = {task["id"]: task for task in json.loads((FOLDER / "tasks.json").read_text("utf-8"))}
INVOICE = "invoice,total\n1042,87.50\n"
KIT = """
{
  const task = document.currentScript.dataset.task;
  window.$ = (selector, root = document) => root.querySelector(selector);
  window.report = (text, event) => fetch("/_report/" + task, {
    method: "POST",
    keepalive: true,
    body: event && !event.isTrusted ? text + " (untrusted event)" : text,
  });
}
"""


def serve(site):
    for page in (FOLDER / "pages").iterdir():
        html = page.read_text("utf-8").replace("{{OTHER_SITE}}", site.other(""))
        site.serve(f"/{page.name}", html)
    for name in TASKS:
        site.serve(f"/_report/{name}", "")
    site.serve("/_kit.js", Reply(KIT, type="text/javascript"))
    attached = {"Content-Disposition": 'attachment; filename="invoice.csv"'}
    site.serve("/_download", Reply(INVOICE, type="text/csv", headers=attached))


class Judge:
    def __init__(self, site, task):
        self._site, self._task, self._told = site, task, []

    def record(self, text):
        """An effect that no page can see, such as a refusal."""
        self._told.append(text)

    def seen(self):
        reports = self._site.seen(f"/_report/{self._task['id']}")
        return [*self._told, *(request.body.decode() for request in reports)]

    def passed(self):
        return sorted(self.seen()) in map(sorted, self._task["accept"])
