"""Accessible names, with Chromium's accessibility tree as the oracle."""

import itertools
import random
import re

from tests.support.cases import MARK, answers
from tests.support.oracle import chromium_names

STYLE = r"""<style>
  .before::before { content: "pre" } .after::after { content: " post\21" }
  .said::before { content: "★" / "starred" } .unsaid::after { content: "★" / "" }
  .attr::after { content: attr(data-more) } .glyph::before { content: "\f1f8" }
  .boxed::before { content: "box"; display: inline-block }
  .gone::after { content: "gone"; display: none }
  .steps { counter-reset: step 2 } .step::before { counter-increment: step }
  .step.plain::before { content: counter(step) ". " }
  .step.spoken::before { content: "" / counters(step, ".", upper-roman) }
</style>"""
SHADOW = "<template shadowrootmode=open>{}</template>".format

AGREED = [
    # Generated content
    "<button @ class=before></button>",
    "<button @ class='before after'>mid</button>",
    "<a @ href=# class='said unsaid'>Mail</a>",
    "<button @>a<i class=attr data-more=' more'>b</i></button>",
    "<button @ class='boxed gone'>a</button>",
    "<p class=steps><button @ class='step plain'>Pay</button></p>",
    "<p class=steps><i class='step plain'></i><button @ class='step spoken'>Pay</button></p>",
    "<p class=steps><b><i class=steps><button @ class='step spoken'>Pay</button></i></b></p>",
    "<a @ href=#>Say <q>a <q>b</q></q></a>",
    "<button @ style='text-transform:uppercase'>Call us</button>",
    "<button @ style='text-transform:capitalize'>it's <b>half-way</b></button>",
    # Hidden parts
    "<button @>a<i hidden>b</i><i aria-hidden=true>c</i><i inert>d</i>e</button>",
    "<button @>a<i style=visibility:hidden>b<b style=visibility:visible>c</b></i></button>",
    "<button @>a<div style='height:0;overflow:hidden'>b</div></button>",
    "<input @ aria-labelledby=%><p id=% hidden>a<i>b</i><i hidden>c</i><style>d{}</style></p>",
    "<input @ aria-labelledby=%><p id=% aria-hidden=true>a <i aria-hidden=true>b</i></p>",
    "<input @ aria-labelledby=%><p id=%>a <i hidden>b</i></p>",
    "<label for=% hidden>a</label><label for=%>b</label><input @ id=%>",
    # References
    "<button @ id=% aria-labelledby='% %b missing'>Delete</button><b id=%b>notes</b>",
    "<button @ aria-labelledby=% aria-label=b>c</button><i id=%> </i>",
    "<button @ aria-labelledby=%></button><i id=% aria-labelledby=%b>a</i><i id=%b>b</i>",
    "<button @><i aria-labelledby=%>a</i><b id=%>b</b></button>",
    "<section @ id=% aria-labelledby=%>a<nav>b</nav></section>",
    "<input @ id=%><b id=%b>a</b><script>%.ariaLabelledByElements = [%b]</script>",
    # Embedded controls
    "<label><input @ type=checkbox>Retry<input value=3 aria-label=count>times</label>",
    "<label><input @ type=checkbox>Every<select><option>day<option selected>week</select></label>",
    "<label><input @ type=checkbox>At<input type=range max=8 value=2></label>",
    "<label><input @ type=checkbox>At<i role=slider aria-valuetext=low></i></label>",
    "<label><input @ type=radio>Other<input placeholder=which></label>",
    "<label><input @ type=radio>As<i role=textbox>typed</i><textarea>more</textarea></label>",
    "<a @ href=#><p role=listbox><i role=option>a</i><i role=option aria-selected=true>b</i></a>",
    "<a @ href=#><label><input type=checkbox>Milk</label></a>",
    "<label>Size <select @><option>Small</select></label>",
    # White space
    "<button @>a<b>b</b><div>c</div>d<br>e<i style=display:inline-block>f</i>g</button>",
    "<button @>a<i> </i>b<img alt=c>d<img alt=''>e<i aria-label=f></i></button>",
    "<button @ aria-label=' '>\n a \t b </button>",
    # Slots
    f"<button @><span>{SHADOW('a <slot></slot> c')}b</span></button>",
    f"<button @><span>{SHADOW('<slot name=x aria-label=no>a</slot>')}unslotted</span></button>",
    f"<div @ role=button>{SHADOW('<slot name=x></slot><slot></slot>')}b<i slot=x>a</i></div>",
    # What HTML and SVG give
    "<input @ type=reset>",
    "<input @ type=image value=Go title=b>",
    "<input @ title=a placeholder=b>",
    "<textarea @ placeholder=a>b</textarea>",
    "<fieldset @><legend>a<i hidden>b</i></legend>c</fieldset>",
    "<table @><caption>a</caption><tr><th>b</table>",
    "<button @><svg><title>a</title><text>b</text></svg></button>",
    "<button @><i title=a></i></button>",
    "<button @><img title=a src=x></button>",
    "<a @ href=#>a<nav>b</nav><ul><li>c</ul><table><tr><td>d</table></a>",
    "<ul role=tree><li @ role=treeitem>a<ul role=group><li role=treeitem>b</ul></ul>",
]

# Where Chromium's name would serve an agent worse.
OURS = {
    "<label for=% hidden>Town</label><input @ id=%>": "Town",
    "<a @ href=#><article>Story</article></a>": "Story",
    "<div @ contenteditable data-placeholder=Write></div>": "Write",
    "<button @ class=glyph>Bin</button>": "Bin",
    "<a @ href=#>Array<wbr>Buffer</a>": "ArrayBuffer",
    "<b id=%b>To</b><input @ id=% aria-labelledby='%b %' value=Ann>": "To",
    "<label><input @ type=radio>Use<input type=password value=hunter2></label>": "Use",
    "<label><input @ type=radio>Use<input name=cvv value=8642></label>": "Use",
    "<label><input @ type=radio>Use<select name=cc-exp><option>31</select></label>": "Use",
    "<button @ aria-labelledby=%>Go</button><input id=% name=password value=hunter2>": "Go",
    "<input @ aria-labelledby=%><p id=% hidden>Key<textarea name=password>x</textarea></p>": "Key",
}

WRAPPERS = [
    *(f"<{tag}>{{}}</{tag}>" for tag in ("span", "b", "em", "div", "section", "nav", "figure")),
    *(
        f"<span {attributes}>{{}}</span>"
        for attributes in (
            *("hidden", "aria-hidden=true", "aria-label=given", "title=tip", "role=group"),
            *("role=img aria-label=picture", "role=none", "class=before", "class=after"),
            *("class=said", "style=visibility:hidden", "style=visibility:visible"),
            *("style=display:inline-block", "style=display:flex", "style=display:contents"),
            "style=text-transform:uppercase",
        )
    ),
    f"<span>{SHADOW('in <slot></slot> out')}{{}}</span>",
]
LEAVES = [
    *("<br>", " ", "<img alt=photo>", "<img alt=''>", "<input value=typed>"),
    *("<svg><title>icon</title></svg>", "<select><option>chosen</select>"),
]
HOLDERS = [
    "<a @ href=#>Go {}</a>",
    "<div @ role=button>Go {}</div>",
    "<input @ id=% type=checkbox><label for=%>Go {}</label>",
    "<input @ aria-labelledby=%><div id=%>Go {}</div>",
    "<input @ aria-labelledby=%><div id=% hidden>Go {}</div>",
]
# Chromium is inconsistent about what is hidden: it loses some text there, and speaks some.
SLIPS = re.compile(
    r"hidden.*shadowroot|% hidden.*role=group|aria-hidden.*class=said|=%.*:hidden.*:visible"
)


def nested_cases(count, seed=1):
    chance, numbers = random.Random(seed), itertools.count()

    def piece(depth):
        roll = chance.random()
        if depth and roll < 0.55:
            return chance.choice(WRAPPERS).format(markup(depth - 1))
        return chance.choice(LEAVES) if roll > 0.85 else f"w{next(numbers)}"

    def markup(depth):
        return " ".join(piece(depth) for _ in range(chance.randint(1, 3)))

    cases = {chance.choice(HOLDERS).format(markup(3)): None for _ in range(count)}
    return [case for case in cases if not SLIPS.search(case)]


def test_names_are_chromiums(page, site, chrome):
    nested = nested_cases(250)
    ours = answers(page, site, AGREED + nested, "aria.nameOf", STYLE)
    spoken = chromium_names(chrome, page.id, MARK)
    theirs = {case: spoken[str(number)] for number, case in enumerate(AGREED + nested)}
    assert {case: ours[case] for case in AGREED} == {case: theirs[case] for case in AGREED}
    assert len(nested) > 200
    for case in nested:
        # Chromium runs words together at the edges of some nested boxes. We only add spaces.
        assert re.fullmatch(" ?".join(map(re.escape, theirs[case])), ours[case]), case


def test_names_fall_back_further_and_keep_secrets(page, site):
    assert answers(page, site, OURS, "aria.nameOf", STYLE) == OURS


def test_drawn_text_is_counted_as_the_browser_counts_it(page, site):
    head = """<style>ol { counter-reset: part } li { counter-increment: part }
      li::before { content: counters(part, ".") counter(list-item, lower-alpha) }</style>"""
    drawn = {
        "<ol><li><li hidden><li @></ol>": "2b",
        "<ol><li><li><ol start=27><li @></ol></ol>": "2.1aa",
        "<ol><li><ol><li><li></ol><li @ value=4></ol>": "2d",
    }
    found = answers(page, site, drawn, "generated.contentOf", head, "it, '::before'")
    assert {case: content["drawn"] for case, content in found.items()} == drawn


def test_a_ref_outlasts_decoration_but_not_another_label(stage):
    stage.show("""<style>#save:hover::after { content: " your work" }
        #save::before { content: "▸" } #save:hover::before { content: "▾" }
        #follow::before { content: "Follow" } #follow.on::before { content: "Block" }</style>
      <button id=save onclick="log('saved')">Save</button><button id=follow></button>
      <a href=#><header id=story>Tides</header>Read on</a>""")
    stage("hover", stage.ref("▸Save"))
    stage("click", stage.ref("▸Save"))
    assert stage.log() == ["saved"]
    stage.eval("follow.className = 'on'; story.textContent = 'Storms'")
    for name in ("Follow", "Read on"):
        assert stage.fails("click", stage.ref(name))["code"] == "stale_ref"
