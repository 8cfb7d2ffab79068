// Runs a function for WebDriver, which has no events and whose commands take turns: an answer that
// is slow in coming is collected by a later call. Each reply also says where the document stands.
async (start, ticket, ms) => {
  const state = (globalThis[Symbol.for("lsearch-errands")] ??= { identity: Math.random().toString(36), open: new Map() });
  if (start) {
    const settled = (async () => start())().then(
      (value) => ({ value: value ?? null }),
      (error) => ({ thrown: String(error) }),
    );
    state.open.set(ticket, settled);
  }
  const pause = new Promise((resolve) => setTimeout(resolve, ms, null));
  const outcome = state.open.has(ticket) ? await Promise.race([state.open.get(ticket), pause]) : { lost: true };
  if (outcome) state.open.delete(ticket);
  const own = (name) => Reflect.get(Document.prototype, name, document);
  const facts = { title: own("title").slice(0, 10_000), stage: own("readyState"), type: own("contentType") };
  // WebKit's error page is a blank document with the reason in it.
  const complaint = location.href === "about:blank" ? (own("body")?.textContent.slice(0, 200) ?? "") : "";
  const cause = { referrer: own("referrer"), isReload: window.performance?.navigation?.type === 1 };
  return { outcome, ...facts, ...cause, complaint, identity: state.identity, url: location.href };
};
