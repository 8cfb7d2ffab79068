// Signs, seen from inside a page, that some input is about to take it elsewhere or open a tab.
// WebDriver reports those later than the input's own reply, or not at all.
(use) => {
  const revealed = use("revealed");
  let events = [];
  let stop = null;

  function begin() {
    events = [];
    end();
    const { signal } = (stop = new AbortController());
    const note = (event) => events.push({ event, path: event.composedPath() });
    for (const type of ["click", "auxclick", "submit"]) addEventListener(type, note, { capture: true, signal });
    addEventListener("click", takeChooser, { capture: true, signal });
    // A listener for `beforeunload` would keep Firefox from caching the page.
    if (globalThis.navigation) navigation.addEventListener("navigate", note, { signal });
    else addEventListener("beforeunload", note, { signal });
  }

  // A file dialog would open on the person's screen, where no agent can answer it.
  function takeChooser(event) {
    const [target] = event.composedPath();
    if (!target.matches?.("input[type=file]")) return;
    event.preventDefault();
    revealed.handle = target;
    events.push({ event: { type: "chooser" } });
  }

  const end = () => stop?.abort();

  function meaning({ event, path }) {
    if (event.type === "chooser") return "chooser";
    if (event.type === "beforeunload") return "leaving";
    if (event.defaultPrevented || event.button === 2) return null;
    if (event.type === "navigate") return event.destination.sameDocument ? null : "leaving";
    if (event.type === "submit") return event.target.getAttribute("method") === "dialog" ? null : "form";
    const link = path.find((node) => node.matches?.("a[href], area[href]"));
    if (!link || !/^(https?|blob|data):/.test(link.href)) return null;
    const isFragment = link.href.includes("#") && link.href.split("#")[0] === location.href.split("#")[0];
    return isFragment && !link.target ? null : "link";
  }

  // After the page's next task, by when its handlers have had their say.
  async function read() {
    await new Promise((resolve) => setTimeout(resolve));
    return events.map(meaning).filter(Boolean);
  }

  return { begin, end, read };
};
