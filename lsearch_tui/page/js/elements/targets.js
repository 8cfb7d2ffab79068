// Turning a ref or a selector into an element, held under a key for the steps of one action.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const ledgers = use("ledger");
  const meaning = use("meaning");
  const revealed = use("revealed");
  const { identify, lastListed, namingOf } = use("survey");
  const rows = use("rows");
  const { guess } = use("guessing");
  const MAX_HOLDS = 32;
  const MANY_TWINS = 50;
  const holds = new Map();

  // A failure that time may cure. `patience` is how many seconds that is worth; the default is all.
  const notYet = (code, message, patience = null) => ({ code, message, patience });
  const failureOf = (error) =>
    typeof error?.code === "string" ? error : { code: "javascript_error", message: String(error) };

  const isShown = (element) => controls.surfacesOf(element).some(tree.isVisible);
  const itemOf = (element) => identify(element, namingOf(element));

  // The visible matches, or all of them if none is visible.
  function matching(selector) {
    const all = tree.queryAll(selector);
    if (all.length < 2) return all;
    const shown = all.filter(isShown);
    return shown.length ? shown : all;
  }

  function checkMeaning({ entry, origin, label }) {
    if (!origin?.isConnected) {
      if (!entry || entry.isSought) throw notYet("element_not_found", `Nothing matches ${label} any more.`);
      throw { code: "stale_ref", message: `${label} is no longer in the page.` };
    }
    // A hidden element has no name to compare, and cannot be acted on either.
    if (!entry || !isShown(origin)) return;
    const now = identify(origin, entry.naming);
    const change = meaning.change(entry.meaning, now);
    if (!change) return;
    if (entry.isSought) throw notYet("element_not_found", `Nothing matches ${label} any more.`);
    const was = `${entry.meaning.role} ${JSON.stringify(entry.meaning.name)}`;
    const place = entry.context ? ` in ${JSON.stringify(entry.context)}` : "";
    const message =
      change === "name"
        ? `${label} was ${was}, and is now ${now.role} ${JSON.stringify(now.name)}.`
        : `${label} was ${was}${place}, and its row now shows something else.`;
    // "Saving…" on a disabled button usually gives way to the name that it had.
    throw change === "name" && controls.isDisabled(origin)
      ? notYet("stale_ref", message, 3)
      : { code: "stale_ref", message };
  }

  function isStillItself(hold) {
    try {
      checkMeaning(hold);
      return true;
    } catch {
      return false;
    }
  }

  function keep(key, origin, label, entry) {
    const known = holds.get(key);
    const hold = known && known.origin === origin ? known : { origin, label };
    Object.assign(hold, { element: origin, entry });
    checkMeaning(hold);
    controls.isSecret(origin);
    holds.set(key, hold);
    if (holds.size > MAX_HOLDS) holds.delete(holds.keys().next().value);
    const { role, name } =
      entry && !isShown(origin)
        ? entry.meaning
        : identify(origin, entry?.naming ?? namingOf(origin));
    const list = origin.localName === "option" && origin.closest("select");
    return Object.assign(hold, { role, name: list && controls.takesSecret(list) ? controls.REDACTED : name });
  }

  // Its row as a snapshot would give it, going by the last survey; null if that did not list it.
  function placeOf({ origin, entry, role, name }) {
    const twins = lastListed()
      .filter((it) => it.role === role && it.name === name && it.element.isConnected)
      .map(({ element }) => ({ element, role, name }));
    const item = twins.find((it) => it.element === origin);
    if (!item || (twins.length > MANY_TWINS && entry?.context)) return { row: entry ? (entry.context ?? "") : null };
    rows.place(twins);
    // The words around a lone control with no name only hint at it, and change with the page.
    const row = twins.length > 1 || item.rows[0]?.strict ? (item.context ?? "") : "";
    const isTwin = (it) =>
      it !== item && (!row || it.context === row) && (name || guess(it.element) === guess(origin));
    return { row, hasTwin: twins.some(isTwin) };
  }

  const summary = (hold) => ({
    role: hold.role,
    name: hold.name,
    guess: hold.name ? "" : guess(hold.origin),
    ...placeOf(hold),
  });

  function byRef(key, address, label, said) {
    const entry = ledgers.find(address);
    if (!entry)
      throw {
        code: "stale_ref",
        message: `${label} is no longer in the page, or now stands for something else.`,
      };
    const { role, name } = entry.meaning;
    if (said && name && !meaning.agrees(said, name)) {
      const message = `${label} is ${role} ${JSON.stringify(name)}, not ${JSON.stringify(said)}.`;
      throw { code: "stale_ref", message };
    }
    return summary(keep(key, entry.element.deref(), label, entry));
  }

  let wasOnlyMatch = false;
  function bySelector(key, selector, label) {
    const found = matching(selector);
    const shown = found.length > 0 && isShown(found[0]);
    wasOnlyMatch = shown && found.length === 1;
    return {
      count: found.length,
      shown,
      ...(found.length === 1 && summary(keep(key, found[0], label))),
    };
  }

  // Whether the last selector's match is the one meant, whatever closed roots and frames may hold.
  const isOnlyMatch = () => wasOnlyMatch;

  function byFocus(key) {
    const element = tree.focused() ?? document.documentElement;
    const hold = keep(key, element, "the focused element");
    return {
      role: hold.role,
      name: element === document.body && !controls.isEditor(element) ? "" : hold.name,
    };
  }

  function held(key) {
    const hold = holds.get(key);
    if (!hold) throw notYet("stale_ref", "The page changed during the action.");
    return hold;
  }

  const element = (key) => held(key).element;
  const handOver = (key) => void (revealed.handle = element(key));
  const called = (hold) => `${hold.label} (${aria.mention(hold.element)})`;

  // What a reader would call the thing that `hit` is part of: its dialog, banner or overlay.
  function coverOf(hit, target) {
    const layers = [...tree.lineage(hit)].filter((node) => !tree.contains(node, target));
    const dialogs = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
    const layer =
      layers.findLast((node) => /fixed|sticky|absolute/.test(getComputedStyle(node).position)) ??
      hit;
    const dialog =
      layers.find((node) => node.matches(dialogs)) ??
      [...layer.querySelectorAll(dialogs)].find(tree.isVisible);
    return { cover: dialog ?? layer, isDialog: !!dialog };
  }

  function covered(hold, hit) {
    const { cover, isDialog } = coverOf(hit, hold.element);
    // A dialog with buttons is waiting for an answer, and will not go by itself.
    const asks = isDialog && cover.querySelector("button, [role=button], input, a[href]");
    return notYet(
      "element_covered",
      `${called(hold)} is covered by ${aria.mention(cover)}.`,
      asks ? 2 : null,
    );
  }

  // Throws unless the held element is still itself, visible, within reach and, if asked, enabled.
  function checkUsable(hold, { enabled = true, visible = true } = {}) {
    checkMeaning(hold);
    const { element } = hold;
    if (visible && !isShown(element))
      throw notYet("element_not_visible", `${called(hold)} is not visible.`);
    const cause = controls.inertCause(element);
    if (cause && !tree.contains(cause, element)) throw covered(hold, cause);
    if (cause) {
      const { x, y, width, height } = tree.boxOf(element);
      const hit = tree.elementAt(x + width / 2, y + height / 2);
      if (hit && !tree.contains(hit, element)) throw covered(hold, hit);
      throw notYet("element_disabled", `${called(hold)} is in a part of the page that is inert.`);
    }
    if (enabled && controls.isDisabled(element))
      throw notYet("element_disabled", `${called(hold)} is disabled.`);
  }

  // Moves a hold from a label or a wrapper to the control that it stands for.
  function narrow(hold, test, code, problem, hint) {
    const control = controls.controlIn(hold.origin, test);
    if (!control) throw { code, message: `${called(hold)} ${problem}.`, hint };
    hold.element = control;
    return control;
  }

  return {
    byFocus,
    byRef,
    bySelector,
    called,
    checkMeaning,
    checkUsable,
    covered,
    element,
    failureOf,
    handOver,
    held,
    isOnlyMatch,
    isShown,
    isStillItself,
    itemOf,
    keep,
    matching,
    narrow,
    notYet,
  };
};
