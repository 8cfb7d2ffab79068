// Waiting for a page that draws itself late, without making a finished one wait.
() => {
  // Milliseconds, from when the document was parsed, for which a page is waited for:
  const PATIENCE = { finished: 120, thin: 1000, unfilled: 3000, loading: 6000 };
  const RELOADING_MS = 2000; // from now, for an older page that says it is loading
  const GROWING_MS = 450; // since its text last grew
  const LOOK_MS = 30;
  const THIN_CHARS = 400;
  const FULL_CHARS = 2000;
  const BUSY = "[aria-busy=true], [class*=spinner i], [class*=skeleton i], .loading, .loader";
  const SAYS_LOADING =
    /^\W{0,3}(loading|please wait|fetching|chargement|cargando|lädt|加载中|読み込み中)([^\n]{0,30}(\.\.\.|…))?$/im;
  const KEPT_PLACE =
    ":is(#app, #root):empty, :is(h1, h2, h3, h4) + [id]:is(div, section, ul, table):empty:is(:last-child, :has(+ :is(h2, h3, h4)))";
  const WORKS_LATER =
    /set(Timeout|Interval)|fetch|XMLHttp|request[AI]|import|Socket|EventSource|Worker|Observer|message|src|eval/;

  const parsedAt = () => performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd ?? 0;

  // The source of the inline scripts that may yet change the page; null if no script can.
  function laterWork() {
    const scripts = [...document.scripts].filter((one) => /^(|module|.*script)$/i.test(one.type));
    const inline = [...scripts.map((one) => one.text), document.body?.getAttribute("onload") ?? ""];
    const later = inline.filter((source) => WORKS_LATER.test(source));
    return later.length || scripts.some((one) => one.src) ? later.join() : null;
  }

  function isInView(element) {
    const box = element.getBoundingClientRect();
    return box.height > 0 && box.top < innerHeight && element.checkVisibility?.({ opacityProperty: true, visibilityProperty: true });
  }

  function stateOf(scripts) {
    if (document.readyState === "loading") return "loading";
    const region = document.querySelector("main, [role=main]") ?? document.body;
    const text = region?.innerText?.trim() ?? "";
    const saysLoading = SAYS_LOADING.test(text);
    if (text.length >= FULL_CHARS) return saysLoading ? "unfilled" : "finished";
    if (saysLoading || [...document.querySelectorAll(BUSY)].some(isInView)) return "loading";
    const holders = [...document.querySelectorAll(":is(div, main, section, article, p, ul, table, tbody)[id]:empty")];
    const isMount = ({ id }) => /^(app|root|content|__next)$/.test(id) || scripts.includes(id);
    if (holders.slice(0, 50).some(isMount)) return "unfilled";
    if (text.length >= THIN_CHARS) return "finished";
    return text || region?.querySelector("iframe, img, canvas, :not(:defined)") ? "thin" : "unfilled";
  }

  // A frame is often an advertisement, so it is waited for only when plainly unfinished.
  function mayChange() {
    if (document.readyState === "loading") return true;
    const scripts = laterWork();
    if (scripts === null) return false;
    if (performance.now() - parsedAt() >= PATIENCE.loading) return stateOf(scripts) === "loading";
    return window === top || /loading|unfilled/.test(stateOf(scripts));
  }

  // Resolves, within `limit` milliseconds, to whether the page has stopped saying that it loads.
  function settle(limit) {
    const [started, parsed, scripts] = [performance.now(), parsedAt(), laterWork() ?? ""];
    const textSize = () => document.body?.textContent.length ?? 0;
    let [state, size, grew, hasChanged] = [stateOf(scripts), textSize(), null, false];
    const observer = new MutationObserver(() => (hasChanged = true));
    document.addEventListener("DOMContentLoaded", () => (hasChanged = true), { once: true });
    observer.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });

    function isDone(now) {
      if (hasChanged) {
        const [before, latest] = [state, textSize()];
        [state, hasChanged] = [stateOf(scripts), false];
        // A clock that ticks is not a page that is still arriving.
        if (latest > size || state !== before) [size, grew] = [latest, now];
      }
      const age = now - parsed;
      if (now - started >= limit) return true;
      if (state === "loading") return age >= PATIENCE.loading && now - started >= RELOADING_MS;
      if (grew === null || state === "unfilled") return age >= PATIENCE[state];
      return now - grew >= GROWING_MS || now - started >= PATIENCE.loading;
    }

    return new Promise((resolve) => {
      (function look() {
        if (!isDone(performance.now())) return void setTimeout(look, LOOK_MS);
        observer.disconnect();
        resolve(state !== "loading");
      })();
    });
  }

  // The scripts that the page looks as if it still needs, if any of them did not come.
  function neededScripts() {
    const sources = [...document.scripts].map((one) => one.src.split("#")[0]).filter(Boolean);
    if (!sources.length || !parsedAt()) return sources;
    const region = document.querySelector("main, [role=main]") ?? document.body;
    if (!region || region.textContent.length < 5 * FULL_CHARS && stateOf("") !== "finished") return sources;
    // A full page lacks only what its own scripts were to put in a place kept for it.
    const own = sources.filter((source) => source.startsWith(`${origin}/`));
    return own.length && region.querySelector(KEPT_PLACE) ? own : [];
  }

  // Resolves to whether an element that matches was there within `limit` milliseconds.
  function appears(selector, limit) {
    const isThere = () => document.querySelector(selector) !== null;
    try {
      if (isThere()) return true;
    } catch {
      throw { code: "invalid_argument", message: `Not a CSS selector: ${selector}` };
    }
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => isThere() && end(true));
      const end = (found) => (observer.disconnect(), resolve(found));
      observer.observe(document, { childList: true, attributes: true, subtree: true });
      setTimeout(end, limit, false);
    });
  }

  return { mayChange, settle, neededScripts, appears };
};
