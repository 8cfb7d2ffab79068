// What an element is and what using it would send, for a person who is asked to approve that.
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const rows = use("rows");
  const meaning = use("meaning");
  const ledgers = use("ledger");
  const targets = use("targets");
  const salt = ledgers.newToken();
  const tokens = new WeakMap();

  function tokenOf(element) {
    if (!tokens.has(element)) tokens.set(element, ledgers.newToken());
    return tokens.get(element);
  }

  // Salted, because a form's values include its passwords. FNV-1a and a sibling, for 64 bits.
  function digest(text) {
    let [one, other] = [0x811c9dc5, 0x9e3779b9];
    for (const character of salt + text) {
      const code = character.codePointAt(0);
      one = Math.imul(one ^ code, 0x01000193);
      other = Math.imul((other ^ code ^ (other >>> 15)) + one, 0x85ebca6b);
    }
    return [one, other].map((part) => (part >>> 0).toString(16)).join("-");
  }

  // A form's fields shadow its properties of the same name.
  const formProperty = (form, name) => Reflect.get(HTMLFormElement.prototype, name, form);

  function submits(control) {
    if (!control.form) return false;
    if (control.localName === "button") return control.type === "submit";
    return controls.isInput(control) && !controls.isInput(control, "button", "reset", "file");
  }

  function formState(control) {
    const { form } = control;
    if (!form) return [];
    const values = [...formProperty(form, "elements")].map((field) => [
      field.name,
      field.value,
      field.checked,
      field.disabled,
      [...(field.selectedOptions ?? [])].map((option) => option.value),
      [...(field.files ?? [])].map((file) => [file.name, file.size]),
    ]);
    const route = ["action", "method"].flatMap((name) => [
      formProperty(form, name),
      control.getAttribute(`form${name}`),
    ]);
    return [route, values];
  }

  // FormData would give the same, but tells the page that it was asked.
  function formAddress(control) {
    const { form } = control;
    const action = control.hasAttribute("formaction") ? control.formAction : formProperty(form, "action");
    const url = URL.parse(action);
    if (!url || (control.formMethod || formProperty(form, "method")) !== "get") return null;
    url.search = "";
    for (const field of formProperty(form, "elements")) {
      const isUnsent = field.matches("button, fieldset, [type=submit], :disabled");
      const isOff = field.matches("[type=checkbox], [type=radio]") && !field.checked;
      if (field.name && field.value && (field === control || !isUnsent) && !isOff)
        url.searchParams.append(field.name, field.value);
    }
    return url.href;
  }

  const isList = (node) => node.localName === "select" || controls.isDrawnList(node);

  function describe(key, scroll) {
    const { element, role, name, entry, pin } = targets.held(key);
    const list = tree.closest(element, "select") ?? controls.controlIn(element, isList);
    const surface = [...controls.surfacesOf(element), list ?? element].find(tree.isVisible) ?? element;
    if (scroll && !pin)
      surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const item = { element, role, name };
    rows.place([item]);
    const [row] = item.rows;
    const inner = element.localName === "label" ? element.control : null;
    const control = inner ?? tree.closest(element, "button, input, select, textarea") ?? element;
    const link = tree.closest(element, ":any-link");
    const href = (link && URL.parse(link.href.baseVal ?? link.href, link.baseURI)?.href) ?? null;
    const field = controls.controlIn(element, controls.isField);
    const { x, y, width, height } = pin ? new DOMRect(...pin) : tree.boxOf(surface);
    const state = [
      role,
      meaning.timeless(name),
      href,
      row && meaning.gist(row),
      formState(control),
      control.checked,
    ];
    return {
      href,
      form_address: submits(control) ? formAddress(control) : null,
      is_visible: tree.isVisible(surface),
      takes_text: controls.isField(element) || element.isContentEditable === true,
      context: entry?.context ?? item.context ?? "",
      url: location.href,
      origin: self.origin,
      is_password:
        element !== document.body && [field, list].some((it) => it && controls.takesSecret(it)),
      submits: submits(control),
      box: [x, y, width, height],
      fingerprint: `${tokenOf(element)}-${digest(JSON.stringify(state))}`,
    };
  }

  return { describe };
};
