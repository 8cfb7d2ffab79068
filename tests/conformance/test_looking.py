"""`look`, and what an action tells, in every browser."""

import re

from tests.support.site import Reply

PAGE = """<style>.new::before { content: "+ " }</style><h1>Berths</h1><p class=new>Pier four</p>
<p style="opacity:0">Unseen</p><table><tr><td>Petrel<td><button id=drop>Drop</button></table>
<textarea aria-label=Note>one\n  two</textarea><iframe title=Rates srcdoc="<p>Ten a night"></iframe>
<dialog id=sure>For good? <button id=yes>Yes</button></dialog><script>
drop.onclick = () => sure.showModal();
yes.onclick = () => {
  sure.close(); drop.closest("tr").remove(); fetch("/boats", {method: "DELETE"});
};
</script>"""


def unnumbered(lines):
    return [re.sub(r"@e\d+", "@", line) for line in lines]


def lines_of(reply):
    return unnumbered(reply["look"]["text"].split("\n\n", 1)[1].split("\n"))


def test_a_look_and_the_changes_of_two_clicks(browser, family, site):
    site.serve("/boats", Reply("", 409))
    assert lines_of(browser("open", site.page(PAGE), "--look")) == [
        *("# Berths", "+ Pier four", 'Petrel | [@ button "Drop"]'),
        *('@ textbox "Note" value:', "  | one", "  |   two"),
        *("(frame: Rates)", "Ten a night", "(end of frame)"),
    ]
    asked = browser("click", "#drop", "--look")
    assert lines_of(asked) == ["Dialog:", "For good?", '@ button "Yes"']
    told = browser("click", re.search(r"@e\d+", asked["result"]["changes"][-1])[0])["result"]
    assert '- Petrel | [@ button "Drop"]' in unnumbered(told["changes"])
    sent = told.get("sent", []) + browser("wait", "--quiet")["result"].get("sent", [])
    refused = {"method": "DELETE", "url": site.url("/boats"), "status": 409}
    assert sent[-1:] == ([] if family == "webkit" else [refused])
