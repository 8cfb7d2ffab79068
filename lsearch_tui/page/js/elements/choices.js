// Checkboxes, switches, selects and file inputs: finding them, and proving that they changed.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const controls = use("controls");
  const targets = use("targets");
  const { listen } = use("listening");
  const revealed = use("revealed");
  const MAX_LISTED = 50;
  const TOGGLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

  const isToggle = (element) =>
    controls.isToggleInput(element) ||
    TOGGLES.test(aria.roleOf(element)) ||
    element.hasAttribute("aria-pressed");
  const stateOf = (element) =>
    controls.checkedState(element) ?? controls.ariaState(element, "pressed") ?? false;

  // Whether a click is needed.
  function toggle(key, wanted) {
    const hold = targets.held(key);
    const problem = "is not a checkbox, a radio button or a switch";
    // The drawing or the words within a toggle stand for it, but a link there does not.
    const outer = tree.closest(hold.origin, (node) => isToggle(node) || aria.isWidget(node));
    const isWithin = outer && isToggle(outer) && !controls.controlIn(hold.origin, isToggle);
    const element = isWithin
      ? (hold.element = outer)
      : targets.narrow(hold, isToggle, "element_unsuitable", problem, "Use `click` for it.");
    if (stateOf(element) === wanted) return false;
    if (!wanted && /radio$/.test(aria.roleOf(element))) {
      throw {
        code: "element_unsuitable",
        message: `${targets.called(hold)} is a radio button, which cannot be unchecked.`,
        hint: "Check another one of its group.",
      };
    }
    hold.likeness = likeness(element);
    hold.ancestors = [...tree.lineage(element)];
    const note = () => (hold.wasTicked = stateOf(element));
    listen({ input: note }, 60_000, element);
    return true;
  }

  const likeness = (element) =>
    JSON.stringify([
      aria.roleOf(element),
      aria.nameOf(element),
      element.id,
      element.name,
      element.value,
    ]);

  // A page that draws the control anew shows the outcome on the copy.
  function successor(hold) {
    if (hold.element.isConnected) return hold.element;
    const scope = hold.ancestors.find((node) => node.isConnected);
    const copies = [...(scope?.querySelectorAll(hold.element.localName) ?? [])].filter(
      (node) => isToggle(node) && likeness(node) === hold.likeness,
    );
    return copies.length === 1 ? copies[0] : hold.element;
  }

  async function toggled(key, wanted) {
    const hold = targets.held(key);
    await tree.nextFrame();
    const element = successor(hold);
    const state = stateOf(element);
    // A list that drops a row once it is ticked hands the node to the next row.
    if (state === wanted || (hold.wasTicked === wanted && isRecycled(hold))) return true;
    const word = { true: "checked", false: "unchecked", mixed: "partly checked" }[state];
    throw targets.notYet(
      "action_had_no_effect",
      `${targets.called(hold)} was clicked, and is ${word}.`,
      1.5,
    );
  }

  const isRecycled = (hold) => hold.origin.isConnected && !targets.isStillItself(hold);

  function optionFor(hold, wanted) {
    const options = [...hold.element.options];
    const label = (option) => tree.squash(option.label);
    const tests = [
      (option) => option.value === wanted,
      (option) => label(option) === tree.squash(wanted),
      (option) => label(option).toLowerCase() === tree.squash(wanted).toLowerCase(),
    ];
    const matches = tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
    const usable = matches.filter((option) => !option.matches(":disabled"));
    const listing = (some) =>
      some.slice(0, MAX_LISTED).map((option) => ({ value: option.value, label: label(option) }));
    const words = (some) =>
      listing(some)
        .map(({ value, label }) => JSON.stringify(label) + (value === label ? "" : ` (${value})`))
        .join(", ") + (some.length > MAX_LISTED ? ` and ${some.length - MAX_LISTED} more` : "");
    const quoted = JSON.stringify(tree.cut(wanted, 200));
    if (new Set(usable.map((option) => option.value)).size > 1) {
      throw {
        code: "element_ambiguous",
        message: `Several options are called ${quoted}: ${words(usable)}.`,
        hint: "Give the value of the one you mean.",
        details: { options: listing(usable) },
      };
    }
    if (usable.length) return usable[0];
    if (matches.length)
      throw targets.notYet(
        "element_disabled",
        `The option ${quoted} of ${targets.called(hold)} is disabled.`,
        1.5,
      );
    // A list with nothing but a placeholder is still being filled.
    const missing = targets.notYet(
      "option_not_found",
      `${targets.called(hold)} has no option ${quoted}. It has ${words(options) || "none"}.`,
      options.length > 1 ? 1.5 : null,
    );
    throw { ...missing, details: { options: listing(options) } };
  }

  function findSelect(key) {
    const hold = targets.held(key);
    const hint = "Click it to open it, take a snapshot, and click the option.";
    const select = targets.narrow(
      hold,
      (node) => node.localName === "select",
      "element_unsuitable",
      "is not a <select>, a combobox or a listbox",
      hint,
    );
    return { isSecret: controls.takesSecret(select) };
  }

  function findOptions(key, wanted) {
    const hold = targets.held(key);
    const select = hold.element;
    targets.checkUsable(hold);
    if (wanted.length > 1 && !select.multiple) {
      throw {
        code: "invalid_argument",
        message: `${targets.called(hold)} takes one option, not ${wanted.length}.`,
      };
    }
    hold.options = [...new Set(wanted.map((each) => optionFor(hold, each)))].sort(
      (one, other) => one.index - other.index,
    );
    hold.chosen = hold.options.map(({ value, label }) => ({ value, label }));
    return hold.chosen;
  }

  // The open list of a <select> is the operating system's, so the choice is made by script.
  function choose(key) {
    const hold = targets.held(key);
    const { element: select, options: chosen } = hold;
    if (holdsChoice(hold)) return;
    select.focus({ preventScroll: true });
    if (select.multiple)
      for (const option of select.options) option.selected = chosen.includes(option);
    else select.selectedIndex = chosen[0].index;
    select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    select.dispatchEvent(new Event("change", { bubbles: true }));
  }

  const holdsChoice = ({ element, chosen }) =>
    JSON.stringify([...element.selectedOptions].map((option) => option.value)) ===
    JSON.stringify(chosen.map(({ value }) => value));

  async function checkChoice(key) {
    const hold = targets.held(key);
    await tree.nextFrame();
    if (holdsChoice(hold)) return;
    const now = [...hold.element.selectedOptions].map((option) => option.label).join(", ");
    throw {
      code: "action_had_no_effect",
      message: `${targets.called(hold)} went back to ${JSON.stringify(now)}.`,
    };
  }

  // Leaves the target's own file input for the driver. True if it has none, and must be clicked.
  function needsChooser(key, count) {
    const hold = targets.held(key);
    const input = controls.controlIn(hold.origin, (node) => controls.isInput(node, "file"));
    if (input) hold.element = input;
    else if (
      hold.origin.matches("a[href], input, select, textarea") ||
      (hold.origin.form && hold.origin.type === "submit" && hold.origin.hasAttribute("type"))
    ) {
      throw { code: "element_unsuitable", message: `${targets.called(hold)} does not take files.` };
    }
    targets.checkUsable(hold, { visible: !input });
    revealed.handle = input;
    if (input) expectFiles(count);
    return !input;
  }

  let received = null;
  function expectFiles(count) {
    const input = revealed.handle;
    if (input.webkitdirectory || (count > 1 && !input.multiple)) {
      throw {
        code: "invalid_argument",
        message: `The file input takes ${input.webkitdirectory ? "a folder" : "one file"}, not ${count} files.`,
      };
    }
    // Many pages empty the input as soon as they have read it.
    const taken = (received = { input, count: 0 });
    const note = () => (taken.count ||= input.files.length);
    input.addEventListener("input", note, { capture: true, once: true });
  }

  const filesTaken = () => received && (received.count || received.input.files.length);

  return {
    checkChoice,
    choose,
    expectFiles,
    filesTaken,
    findOptions,
    findSelect,
    needsChooser,
    toggle,
    toggled,
  };
};
