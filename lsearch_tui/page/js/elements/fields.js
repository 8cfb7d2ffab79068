// Giving a field the focus, keeping it there while text goes in, and reading back what it holds.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const { isCardNumber } = use("card-numbers");
  const controls = use("controls");
  const targets = use("targets");
  const scrolling = use("scrolling");
  const guard = use("guard");
  const editors = use("editors");
  const leaving = use("leaving");
  const lists = use("lists");
  const ranges = use("ranges");
  const { listen } = use("listening");
  const MAX_BOX_LENGTH = 5;
  const HANDOVER_MS = 500;
  const FORMATS = {
    date: "2030-12-31",
    time: "23:59",
    "datetime-local": "2030-12-31T23:59",
    month: "2030-12",
    week: "2030-W52",
    color: "#ff8800",
    number: "12.5",
  };

  const takesText = (element) =>
    controls.isField(element) || element.isContentEditable === true || ranges.isStepped(element);
  const isBlank = (text) => !/[\p{L}\p{N}]/u.test(text);
  const refused = (hold, problem, hint) => ({
    code: "invalid_argument",
    message: `${targets.called(hold)} ${problem}.`,
    hint,
  });

  // What must be in view is the text, which an editor may draw apart from the element with the focus.
  function checkUsable(hold) {
    const view = editors.viewOf(hold.element);
    targets.checkUsable(hold, { visible: view === hold.element || !tree.isVisible(view) });
  }

  function hasFocus(element) {
    const holder = tree.focused();
    if (!holder) return false;
    return (
      tree.contains(element, holder) ||
      (element.isContentEditable && holder.isContentEditable && holder.contains(element))
    );
  }

  function unfocused(hold, how) {
    const holder = tree.focused();
    const rival = holder && holder !== document.body ? `; ${aria.mention(holder)} has it` : "";
    return { code: "element_not_focused", message: `${targets.called(hold)} ${how}${rival}.` };
  }

  // A modal that is not a <dialog> leaves the page behind it focusable, though nobody could type there.
  function checkNotBehindModal(hold) {
    const modal = tree.queryAll("[aria-modal=true]", [document]).findLast(tree.isVisible);
    if (!modal || tree.contains(modal, hold.element)) return;
    const { x, y, width, height } = tree.boxOf(editors.viewOf(hold.element));
    const hit = tree.elementAt(x + width / 2, y + height / 2);
    if (hit && !tree.contains(hold.element, hit) && !tree.contains(hit, hold.element))
      throw targets.covered(hold, hit);
  }

  // Returns false, once, if the browser ignored the request and the field must be clicked, as in
  // another site's frame in WebKit.
  async function focus(key, isField) {
    const hold = targets.held(key);
    if (hold.element.tabIndex < 0 && !hold.element.isContentEditable && !tree.isPage(hold.element))
      hold.element = editors.sinkIn(hold.element) ?? hold.element;
    checkUsable(hold);
    const { element } = hold;
    // A frame remembers its focused element while another frame has the keyboard.
    if (window === top && hasFocus(element)) return checkNotBehindModal(hold);
    const restore = scrolling.remember(element);
    editors.viewOf(element).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    try {
      checkNotBehindModal(hold);
      let wasHeard = false;
      const stop = listen({ focus: () => (wasHeard = true) }, 1000);
      if (window !== top && element === document.body) window.focus();
      (element.isContentEditable ? tree.closest(element, controls.isEditor) : element).focus({
        preventScroll: true,
      });
      stop();
      const mayClick = isField && window !== top && !controls.isPicker(element);
      hold.needsClick = mayClick && !hold.needsClick && !wasHeard && !hasFocus(element);
      if (hold.needsClick) return false;
      // A focus trap takes the focus back at once, or in the next task.
      await new Promise((resolve) => setTimeout(resolve));
      if (!hasFocus(element)) throw unfocused(hold, "did not take the focus");
    } catch (error) {
      restore();
      throw error;
    }
  }

  // The boxes of a code or a card number that is split over several fields, from this one on.
  function boxesFrom(field) {
    const isBox = (input) =>
      controls.isField(input) && input.maxLength > 0 && input.maxLength <= MAX_BOX_LENGTH;
    if (!isBox(field)) return [field];
    for (const parent of [...tree.lineage(field)].slice(1, 4)) {
      const inputs = [...parent.querySelectorAll("input")].filter(tree.isVisible);
      const following = inputs.slice(inputs.indexOf(field));
      const end = following.findIndex((input) => !isBox(input));
      const boxes = end < 0 ? following : following.slice(0, end);
      if (inputs.includes(field) && boxes.length > 1) return boxes;
    }
    return [field];
  }

  // The value that an input would make of this text, found on a copy.
  function sanitised(input, text) {
    const copy = document.createElement("input");
    for (const name of ["type", "min", "max", "step"]) {
      if (input.hasAttribute(name)) copy.setAttribute(name, input.getAttribute(name));
    }
    copy.value = text;
    return copy.value;
  }

  function checkFormat(hold, text) {
    const { type, min, max, step } = hold.element;
    const value = sanitised(hold.element, text);
    if (type === "range") {
      if (text.trim() && Number(value) === Number(text)) return;
      if (hold.element.ariaValueText && Number.isNaN(Number(text))) return;
      throw refused(hold, `takes ${min || 0} to ${max || 100}, in steps of ${step || 1}`);
    }
    const fits = type === "color" ? /^#[\da-f]{6}$/i.test(text) : value || !text;
    if (!fits) throw refused(hold, `takes a ${type}, written like ${FORMATS[type]}`);
  }

  function checkFits(hold, text, place) {
    const field = hold.element;
    const append = place !== "all";
    const isSegment = field.isContentEditable; // of a date, which takes digits as well as steps
    if ((controls.isPicker(field) || (ranges.isStepped(field) && !isSegment)) && append) {
      throw refused(hold, "takes a whole value, not keys", "Use `fill` for it.");
    }
    if (controls.isPicker(field) || (controls.isInput(field, "number") && !append))
      checkFormat(hold, text);
    else if (!append && (ranges.isStepped(field) || field.role === "spinbutton"))
      ranges.checkReach(hold, text);
    if (!append && editors.kindOf(field) === "terminal") {
      const message = `${targets.called(hold)} passes keys on, as a terminal does, and holds no text.`;
      throw { code: "element_not_editable", message, hint: "Use `type` for it." };
    }
    if (controls.isInput(field) && /[\r\n]/.test(text)) {
      throw refused(
        hold,
        "holds a single line",
        "Leave out the line break; `press Enter` submits.",
      );
    }
    const replaced = place === "caret" ? field.selectionEnd - field.selectionStart : 0;
    const kept = append && !isBlank(field.value ?? "") ? field.value.length - replaced : 0;
    if (
      !(field.maxLength >= 0) ||
      controls.isInput(field, "number") ||
      kept + text.length <= field.maxLength
    )
      return false;
    const room = boxesFrom(field).reduce((sum, box) => sum + box.maxLength, 0);
    if (kept + text.length > room)
      throw refused(hold, `holds ${room} characters at most`, "Shorten the text.");
    return true;
  }

  const givesCardNumber = (field, text, place) =>
    isCardNumber(text) || (place !== "all" && controls.isField(field) && isCardNumber(field.value + text));

  // Finds the field and refuses what it cannot take, all without touching the page.
  function inspect(key, text, { place, origin }) {
    const hold = targets.held(key);
    const hint = {
      select: "Use `select` for it.",
      input: "Use `check`, `click` or `upload` for it.",
      body: "Give a field, or put the caret in one with `click` or `select-text`.",
    }[controls.isDrawnList(hold.origin) ? "select" : hold.origin.localName];
    const sink = !takesText(hold.origin) && !tree.isPage(hold.origin) && editors.sinkIn(hold.origin);
    // With nothing focused, the page's only field is not where the caret is.
    const isUnaimed = place === "caret" && tree.isPage(hold.origin);
    const test = (node) => takesText(node) && (!isUnaimed || node === hold.origin);
    if (sink) hold.element = sink;
    else targets.narrow(hold, test, "element_not_editable", "does not take text", hint);
    const field = hold.element;
    checkOrigin(origin);
    checkUsable(hold);
    // Forms that want no autofill keep a field read-only until it is focused.
    if (controls.isReadOnly(field) && !field.hasAttribute("onfocus")) throw readOnly(hold);
    const isSplit = checkFits(hold, text, place);
    const isRange = ranges.isStepped(field) && place === "all";
    if (isRange && origin) throw refused(hold, "takes no secret");
    const plain = controls.isPicker(field) ? "picker" : "field";
    return {
      kind: isRange ? "range" : (editors.kindOf(field) ?? plain),
      isSecret: !!origin || controls.isSecret(field) || givesCardNumber(field, text, place),
      isSplit,
      isNumeric: isNumeric(field, text),
      ...editors.traitsOf(field),
    };
  }

  function checkOrigin(origin) {
    if (!origin || origin === self.origin) return;
    throw {
      code: "secret_origin_mismatch",
      message: `The secret is for ${origin}, and the field is in a page of ${self.origin}.`,
    };
  }

  const readOnly = (hold) => ({
    ...targets.notYet("element_not_editable", `${targets.called(hold)} is read-only.`, 2),
    hint: controls.isDrawnList(hold.element) ? "Use `select` for it." : undefined,
  });

  function selectAll(field) {
    if (controls.isField(field)) field.select();
    else getSelection().selectAllChildren(field);
  }

  const isEmptyMask = (field) =>
    controls.isField(field) && field.value.includes("__") && isBlank(field.value);

  function moveToEnd(field) {
    // An empty mask, such as __/__, has put the caret where it wants the first key.
    if (isEmptyMask(field)) return;
    if (typeof field.selectionStart === "number")
      return field.setSelectionRange(field.value.length, field.value.length);
    selectAll(field);
    if (controls.isField(field)) getSelection().modify("move", "forward", "documentboundary");
    else getSelection().collapseToEnd();
  }

  // The page may pass the focus on from a full box to the next, or to a new copy of the field.
  function follow(hold) {
    const { fields, isSecret } = hold.entering;
    const [field, holder] = [fields.at(-1), tree.focused()];
    if (field.isConnected && hasFocus(field)) return;
    const isTwin = holder && controls.isField(holder) && holder.type === field.type;
    const isFull = field.value?.length === (field.maxLength > 0 ? field.maxLength : 1);
    const isNeighbour =
      isTwin &&
      holder.maxLength > 0 === field.maxLength > 0 &&
      (field.maxLength > 0 || holder.className === field.className);
    if (isTwin && !field.isConnected && aria.nameOf(holder) === hold.name)
      fields[fields.length - 1] = holder;
    else if (isFull && isNeighbour && isNextInput(field, holder)) {
      fields.push(holder);
      holder.select();
    } else throw unfocused(hold, "lost the focus");
    if (isSecret) controls.markSecret(holder);
  }

  function isNextInput(field, other) {
    const inputs = [...field.getRootNode().querySelectorAll("input")].filter(tree.isVisible);
    return inputs[inputs.indexOf(field) + 1] === other;
  }

  // An email or a number does not say where its selection is, but what it is can be read.
  function selectionOf(field, value) {
    if (typeof field.selectionStart === "number") return [field.selectionStart, field.selectionEnd];
    const selected = String(getSelection());
    const start = selected ? value.indexOf(selected) : value.length;
    return [start, start + selected.length];
  }

  // After `focus`: sets the caret and the guard. Returns whether there is old text to remove.
  function begin(key, text, { place, origin, lifetime }) {
    const hold = targets.held(key);
    const field = hold.element;
    checkUsable(hold);
    if (!hasFocus(field)) throw unfocused(hold, "lost the focus");
    if (controls.isReadOnly(field)) throw readOnly(hold);
    checkOrigin(origin);
    leaving.check(field);
    const isSecret = !!origin || controls.isSecret(field) || givesCardNumber(field, text, place);
    if (isSecret) controls.markSecret(field);
    const isPlain = controls.isField(field) && !editors.isKeySink(field);
    const before = isPlain ? field.value : "";
    const kept = place === "all" || isEmptyMask(field) ? "" : before;
    const [start, end] = place === "caret" ? selectionOf(field, kept) : [kept.length, kept.length];
    const wanted = kept.slice(0, start) + text + kept.slice(end);
    hold.entering = { fields: [field], before, wanted, isSecret, isPlain };
    if (place === "end" && (isPlain || field.isContentEditable)) moveToEnd(field);
    if (place === "all" && isPlain && !controls.isPicker(field)) selectAll(field);
    // A block editor takes Control+A, with all of a block selected, to mean all of its blocks.
    if (place === "all" && field.isContentEditable && !getSelection().isCollapsed) getSelection().collapseToEnd();
    guard.overKeys(() => (noteChange(hold), follow(hold)), { lifetime });
    return { hasText: before !== "" || field.validity?.badInput === true };
  }

  function noteChange({ entering }) {
    entering.hasChanged ||= entering.fields.at(-1).value !== entering.before;
  }

  // Between keys. A full box gets a moment to hand the focus on.
  async function proceed(key) {
    const hold = targets.held(key);
    const miss = guard.report()?.miss;
    if (miss) throw miss;
    const field = hold.entering.fields.at(-1);
    noteChange(hold);
    const isSpent = () =>
      hold.entering.isPlain &&
      field.value?.length === field.maxLength &&
      field.selectionStart === field.maxLength &&
      hasFocus(field);
    const began = performance.now();
    while (isSpent() && boxesFrom(field).length > 1 && performance.now() - began < HANDOVER_MS)
      await tree.nextFrame();
    follow(hold);
    return true;
  }

  // Date and colour inputs have no text to type into that is the same in every locale.
  function pick(key) {
    const { element, entering } = targets.held(key);
    element.value = entering.wanted;
    entering.wanted = element.value;
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  // A field for numbers parses, rounds or limits its text once it is left. Others are not left,
  // since that would close their suggestions, or end an edit that the next key is meant for.
  const isNumeric = (field, text) =>
    controls.isInput(field) &&
    !lists.offeredBy(field) &&
    (field.role === "spinbutton" ||
      field.inputMode === "decimal" ||
      (field.inputMode === "numeric" && !!field.ariaRoleDescription) ||
      (field.type === "number" && !!(field.min || field.max)) ||
      /^-?[\d.]+,[\d.,]+$/.test(text));

  async function commit(key) {
    const { element: field, entering } = targets.held(key);
    await tree.nextFrame();
    if (!hasFocus(field)) return;
    field.blur();
    await tree.nextFrame();
    entering.committed = field.value;
    if (tree.focused() === document.body) field.focus({ preventScroll: true });
  }

  // The rest of a word that the page proposes is selected, so that the next key replaces it.
  const isProposal = (field, wanted) =>
    field.value.length > wanted.length &&
    field.selectionStart === wanted.length &&
    field.selectionEnd === field.value.length &&
    field.value.toLowerCase().startsWith(wanted.toLowerCase());

  async function finish(key) {
    const hold = targets.held(key);
    const { entering } = hold;
    // A controlled field puts its old value back when it next renders.
    await tree.nextFrame();
    if (!entering.fields.at(-1).isConnected && controls.isField(tree.focused() ?? document.body)) {
      try {
        follow(hold);
      } catch {
        // The field is gone for good, and keeps the value that it went with.
      }
    }
    const value = entering.committed ?? entering.fields.map(controls.rawValue).join("");
    const isSecret = entering.fields.map(controls.isSecret).includes(true);
    const { before, wanted, hasChanged } = entering;
    const options = isSecret || !value ? null : lists.offeredBy(hold.element);
    const field = entering.fields.at(-1);
    const isOpen = entering.isPlain && entering.committed === undefined && !controls.isPicker(field);
    const isUnsettled = isOpen && !lists.offeredBy(field) && hasFocus(field) && leaving.expect(field);
    const reading = { value, isSecret, options, isUnsettled };
    if (value === wanted) return reading;
    const isExact = controls.isPassword(hold.element);
    if (wanted && !isExact && isProposal(hold.element, wanted)) return { ...reading, isProposal: true };
    return {
      ...reading,
      differs: { before, wanted, hasChanged, isExact, called: targets.called(hold) },
    };
  }

  // Guards one key, if it is meant for this element. Returns whether the element is a password.
  function beforeKey(key, { isAimed, lifetime }) {
    const hold = targets.held(key);
    const check = () => {
      if (!hasFocus(hold.element)) throw unfocused(hold, "lost the focus");
    };
    leaving.check(hold.element);
    if (isAimed) guard.overKeys(check, { once: true, lifetime });
    else guard.dismiss();
    return { isSecret: controls.isSecret(hold.element) };
  }

  return { beforeKey, begin, commit, finish, focus, inspect, pick, proceed };
};
