// Checks input at the moment that it arrives, and swallows what would reach the wrong element.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const targets = use("targets");
  const { listen } = use("listening");
  const leaving = use("leaving");
  const pointer = use("pointer");
  const presses = use("presses");
  const { shadowOf } = use("revealed");
  const { isStillItself } = targets;
  const PRESSES = ["pointerdown", "mousedown"];
  const ENDINGS = ["click", "auxclick", "contextmenu"];
  const POINTER = [...PRESSES, "pointerup", "mouseup", "dblclick", "dragstart", ...ENDINGS];
  const ARRIVALS = ["pointerover", "mouseover"];
  const KEYBOARD = ["keydown", "keypress", "beforeinput"];
  const POPUPS = "[role=menu], [role=listbox], [role=option], [role=menuitem]";
  const OPENERS =
    "select, [aria-haspopup], [aria-expanded], [role=combobox], [role=tab], [role=slider]";
  const LONGEST_GAP_MS = 3000;
  let active = null;

  function stand(types, lifetime, onEvent) {
    active?.stop();
    const state = (active = { delivered: 0, miss: null });
    let last = Infinity;
    const listener = (event) => {
      // A dialog stops the clocks and keeps us from dismissing this; what comes after it is not ours.
      if (event.timeStamp - last > LONGEST_GAP_MS) return state.stop();
      last = event.timeStamp;
      try {
        if (!state.miss) onEvent(event, state);
      } catch (error) {
        state.miss = targets.failureOf(error);
      }
      if (!state.miss) return;
      event.stopImmediatePropagation();
      // Cancelling pointerdown would skip mousedown, which is the one that can keep the focus still.
      if (!event.type.startsWith("pointer")) event.preventDefault();
    };
    state.stop = listen(Object.fromEntries(types.map((type) => [type, listener])), lifetime);
  }

  const halfDone = (hold, what) => ({
    code: "action_had_no_effect",
    message: `${targets.called(hold)} ${what}.`,
    hint: "Take a new snapshot to see what the page made of it before trying again.",
  });

  // Why a press that reached the element made no click, unless the page meant it that way.
  function lostClick(hold, hit) {
    const { element } = hold;
    if (!element.isConnected || !targets.isShown(element)) {
      const isCopy = (node) =>
        node.localName === element.localName && node.textContent === element.textContent;
      return hit && tree.closest(hit, isCopy)
        ? halfDone(hold, "was replaced between press and release")
        : null;
    }
    if (tree.closest(element, OPENERS) || (hit && tree.closest(hit, POPUPS))) return null;
    return halfDone(
      hold,
      `was pressed, but the release landed on ${hit ? aria.mention(hit) : "nothing"}`,
    );
  }

  async function overClick(key, index, { count, isDrag, lifetime }) {
    await pointer.confirm(key, index, { enabled: true });
    const hold = targets.held(key);
    let down = false;
    let [isDone, isRestless] = [null, false];
    const copyAround = count > 1 && presses.watchRedraw(hold.element);
    stand([...POINTER, ...ARRIVALS], lifetime, (event, state) => {
      const point = [event.clientX, event.clientY];
      isRestless ||= event.type === "pointerover";
      // A page that puts an element back on each hover would do so again, and lose it the press.
      if (ARRIVALS.includes(event.type) && hold.hasHadHover && pointer.reaches(tree.elementAt(...point), hold.element))
        event.stopImmediatePropagation();
      if (isRestless && event.type === "mousedown") checkTaker(hold, event);
      if (PRESSES.includes(event.type) && !down) {
        if (state.delivered >= count) return state.stop();
        const copy = state.delivered && copyAround(tree.elementAt(...point));
        if (copy) Object.assign(hold, { element: copy, origin: copy, entry: undefined });
        if (!state.delivered) pointer.checkHit(hold, point, true);
        else if (!pointer.reaches(tree.elementAt(...point), hold.element)) {
          throw halfDone(hold, "took the first click and was gone for the second");
        } else if (!isStillItself(hold)) {
          throw halfDone(hold, "took the first click and stood for something else by the second");
        }
        down = true;
        state.delivered++;
        if (isDrag) state.stop();
        else isDone = presses.watchPress(hold.element);
      } else if (/up$/.test(event.type) && down) {
        down = false;
        const hit = tree.elementAt(...point);
        const isCaptured =
          event.pointerId !== undefined &&
          tree.closest(hold.element, (node) => node.hasPointerCapture(event.pointerId));
        const lost =
          !event.button &&
          !isCaptured &&
          !pointer.reaches(hit, hold.element) &&
          !isDone() &&
          lostClick(hold, hit);
        leaving.check(hold.element);
        if (lost) throw lost;
        if (!event.button) checkUnchangedByPress(hold);
        if (state.delivered >= count) state.stop();
      }
    });
  }

  // When hovering takes a node out and puts it back, the browser gives the press to an ancestor.
  function checkTaker(hold, event) {
    const [taker] = event.composedPath();
    if (pointer.reaches(taker, hold.element) || shadowOf(taker)) return;
    if (pointer.reaches(tree.elementAt(event.clientX, event.clientY), hold.element))
      throw halfDone(hold, "is drawn anew under the pointer, and so never got the whole press");
  }

  function checkUnchangedByPress(hold) {
    const { element } = hold;
    if (!element.isConnected || tree.closest(element, OPENERS)) return;
    if (element.matches(":disabled"))
      throw halfDone(hold, "was disabled between press and release");
    if (!isStillItself(hold))
      throw halfDone(hold, "became something else between press and release");
  }

  // In a document above the target's, any input at all has gone astray.
  function overFrame(kind, label, lifetime) {
    stand(kind === "pointer" ? POINTER : KEYBOARD, Math.min(lifetime, LONGEST_GAP_MS), (event) => {
      if (event.type === "dragstart" || (kind === "pointer" && !PRESSES.includes(event.type)))
        return;
      const taker = aria.mention(event.target);
      throw kind === "pointer"
        ? targets.notYet("element_covered", `${label} is covered by ${taker}.`)
        : { code: "element_not_focused", message: `${label} lost the focus to ${taker}.` };
    });
  }

  // `check` throws if the focus is in the wrong place. A single key may itself move the focus.
  function overKeys(check, { once, lifetime }) {
    stand(KEYBOARD, lifetime, (event, state) => {
      check();
      if (/^(Shift|Control|Alt|Meta)$/.test(event.key)) return;
      state.delivered++;
      if (once) state.stop();
    });
  }

  const report = () => active && { delivered: active.delivered, miss: active.miss };

  // Null if this document had no guard.
  let dismissed = null;
  function dismiss() {
    active?.stop();
    [dismissed, active] = [report(), null];
    return dismissed;
  }

  const collect = () => (active ? dismiss() : dismissed);
  const allPassed = () => !dismissed?.miss;

  return { allPassed, collect, dismiss, overClick, overFrame, overKeys, report };
};
