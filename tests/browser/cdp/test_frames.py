import json

from lsearch_tui.browser.page import DocumentGone
from tests.support.driving import failure, soon

REVEALED = 'globalThis[Symbol.for("lsearch")].revealed'


def ask(frame, expression):
    source = f"() => {{ const revealed = {REVEALED}; return JSON.stringify({expression}); }}"
    return json.loads(frame.run(source, "", soon()))


def test_frames_are_found_in_every_process_and_follow_their_navigations(show, site):
    site.page(f"<iframe id=deep src={site.page('', '/deep')}></iframe>", "/middle")
    page = show(f"<iframe id=middle src={site.other('/middle')}></iframe>")
    top, middle, deep = page.frames(soon())
    assert (middle.parent, deep.parent, deep.url) == (top, middle, site.url("/deep"))
    middle.introduce(deep, soon())
    assert ask(middle, f"revealed.frames.get('{deep.id}').id") == "deep"

    page.evaluate("new Promise((done) => { middle.onload = done; middle.src = '/deep' })", soon())
    _, moved = page.frames(soon())
    assert moved.run("() => location.href", "", soon()) == site.url("/deep")
    assert isinstance(failure(deep.run, "() => ''", "", soon()), DocumentGone)


def test_the_page_can_neither_see_nor_alter_our_scripts(show):
    page = show("<script>JSON.parse = Reflect.get = () => 'forged'</script>")
    assert page.main.call("whole-page.info", deadline=soon())["title"] == "Test"
    assert page.evaluate("Symbol.for('lsearch') in window", soon()) is False


def test_closed_roots_are_revealed_at_any_depth(show):
    page = show(
        """<body><script>
        let parent = document.body;
        for (let i = 0; i < 300; i++) parent = parent.appendChild(document.createElement('div'));
        parent.id = 'host';
        const outer = parent.attachShadow({mode: 'closed'});
        outer.innerHTML = '<p></p>';
        outer.firstChild.attachShadow({mode: 'closed'}).innerHTML = 'inside';
        </script>"""
    )
    page.main.reveal(soon(), listeners=False)
    inner = "revealed.shadowOf(revealed.shadowOf(host).firstChild).textContent"
    assert ask(page.main, inner) == "inside"


def test_listeners_are_revealed_as_they_come_and_go(show):
    page = show(
        """<body><script>
        for (let i = 0; i < 400; i++) {
          const row = document.body.appendChild(document.createElement('div'));
          row.addEventListener(i % 2 ? 'click' : 'keydown', () => {});
        }
        document.querySelector('div').onmousedown = () => {};
        </script>"""
    )
    listed = (
        "[...document.querySelectorAll('div')].map((it) => [...revealed.listeners.get(it) ?? []])"
    )
    page.main.reveal(soon(), listeners=True)
    assert ask(page.main, listed) == [["mousedown"], ["click"]] + [[], ["click"]] * 199
    page.evaluate("document.querySelector('div').onmousedown = null", soon())
    page.main.reveal(soon(), listeners=True)
    assert ask(page.main, listed) == [[], ["click"]] * 200
