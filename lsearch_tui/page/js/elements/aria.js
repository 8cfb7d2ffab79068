// Roles and accessible names, after WAI-ARIA, HTML-AAM and the name computation.
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const { shadowOf } = use("revealed");
  const { Node, SVGElement } = window;
  const MAX_NAME = 240;
  const set = (words) => new Set(words.split(/\s+/));

  const WIDGETS = set(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
    option radio scrollbar searchbox slider spinbutton switch tab textbox treeitem`);
  const STRUCTURES = set(`alert alertdialog application article banner blockquote caption cell code
    columnheader complementary contentinfo definition dialog document feed figure form generic grid
    gridcell group heading image img list listitem log main marquee math menu menubar meter navigation
    note paragraph progressbar radiogroup region row rowgroup rowheader search separator status table
    tablist tabpanel term timer toolbar tooltip tree treegrid`);
  const NAMED_BY_CONTENT = set(`button cell checkbox columnheader gridcell heading link menuitem
    menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem`);
  const INPUT_ROLES = {
    button: "button",
    checkbox: "checkbox",
    color: "button",
    file: "button",
    hidden: "none",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
  };
  const TAG_ROLES = new Map(
    Object.entries({
      article: "article",
      aside: "complementary",
      button: "button",
      details: "group",
      dialog: "dialog",
      fieldset: "group",
      figure: "figure",
      footer: "contentinfo",
      form: "form",
      h1: "heading",
      h2: "heading",
      h3: "heading",
      h4: "heading",
      h5: "heading",
      h6: "heading",
      header: "banner",
      hr: "separator",
      img: "img",
      li: "listitem",
      main: "main",
      menu: "list",
      meter: "meter",
      nav: "navigation",
      ol: "list",
      option: "option",
      output: "status",
      p: "paragraph",
      progress: "progressbar",
      search: "search",
      summary: "button",
      table: "table",
      tbody: "rowgroup",
      td: "cell",
      textarea: "textbox",
      th: "columnheader",
      tr: "row",
      ul: "list",
    }),
  );
  const CAPTIONS = new Map([
    ["fieldset", "legend"],
    ["figure", "figcaption"],
    ["table", "caption"],
    ["details", "summary"],
  ]);

  function implicitRole(element) {
    const tag = element.localName;
    if (tag === "a" || tag === "area") {
      return element.hasAttribute("href") || element.hasAttribute("xlink:href")
        ? "link"
        : "generic";
    }
    if (tag === "input") {
      return element.hasAttribute("list") && element.list && !controls.isPicker(element)
        ? "combobox"
        : (INPUT_ROLES[element.type] ?? "textbox");
    }
    if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
    if (controls.isEditor(element)) return "textbox";
    if (tag === "section") return givenName(element) ? "region" : "generic";
    return TAG_ROLES.get(tag) ?? "generic";
  }

  function roleOf(element) {
    const declared = element.getAttribute("role");
    for (const role of declared ? declared.toLowerCase().split(/\s+/) : []) {
      if (WIDGETS.has(role) || STRUCTURES.has(role)) return role;
      // A control cannot be declared away.
      if (/^(none|presentation)$/.test(role) && !WIDGETS.has(implicitRole(element))) return "none";
    }
    return implicitRole(element);
  }

  const attribute = (element, name) => element.getAttribute(name)?.trim() ?? "";
  const childText = (element, tag) =>
    tree.squash([...element.childNodes].find((node) => node.localName === tag)?.textContent ?? "");

  // The text that `container` lends to the name of `named`.
  function contentOf(container, named) {
    const only = container === named && container.firstChild;
    // A label and nothing else, as most buttons and links are.
    if (only?.nodeType === Node.TEXT_NODE && !only.nextSibling && !shadowOf(container))
      return only.data.trim();
    return tree.textOf(container, MAX_NAME, (part) => {
      if (part === container) return null;
      if (part === named || part.getAttribute("aria-hidden") === "true") return "";
      if (controls.isMarkedSecret(part)) return "";
      if (part.localName === "select") return part.selectedOptions[0]?.label ?? "";
      if (controls.isField(part)) return controls.isSecret(part) ? "" : part.value;
      if (part.localName === "img") return attribute(part, "aria-label") || attribute(part, "alt");
      if (part.localName === "svg")
        return attribute(part, "aria-label") || childText(part, "title") || null;
      // A tree item is not named after the branch that it holds.
      if (/^(group|menu)$/.test(part.getAttribute("role")) && named.hasAttribute("role")) return "";
      return attribute(part, "aria-label") || null;
    });
  }

  function lentBy(source, named) {
    if (controls.isField(source))
      return source === named || controls.isSecret(source) ? "" : source.value;
    const label = attribute(source, "aria-label") || attribute(source, "alt");
    return label || (tree.isRendered(source) ? contentOf(source, named) : source.textContent);
  }

  // The name that the author gave on purpose.
  function givenName(element) {
    const ids = attribute(element, "aria-labelledby");
    const root = ids && element.getRootNode();
    const sources = ids
      ? ids
          .split(/\s+/)
          .map((id) => root.getElementById?.(id))
          .filter(Boolean)
      : [];
    const lent = sources
      .map((source) => lentBy(source, element))
      .join(" ")
      .trim();
    return lent || attribute(element, "aria-label");
  }

  function nativeName(element) {
    const tag = element.localName;
    const labelled = controls
      .labelsOf(element)
      .map((label) => lentBy(label, element))
      .join(" ")
      .trim();
    if (labelled) return labelled;
    if (controls.isInput(element, "button", "submit", "reset")) {
      return element.value || { submit: "Submit", reset: "Reset" }[element.type];
    }
    if (tag === "img" || tag === "area" || controls.isInput(element, "image"))
      return attribute(element, "alt");
    if (tag === "option") return element.label;
    if (element instanceof SVGElement) return childText(element, "title");
    return CAPTIONS.has(tag) ? childText(element, CAPTIONS.get(tag)) : "";
  }

  // An icon's own tooltip, or text that only CSS draws.
  function lastResort(element) {
    const drawn = ["::before", "::after"].map(
      (pseudo) => /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "",
    );
    const text = drawn.join("").replace(/\p{Co}/gu, "");
    return text || element.querySelector("[title]")?.getAttribute("title") || "";
  }

  function nameOf(element, role = roleOf(element), byContent = NAMED_BY_CONTENT.has(role)) {
    const name =
      givenName(element) ||
      nativeName(element) ||
      (byContent && !controls.isMarkedSecret(element) && contentOf(element, element)) ||
      attribute(element, "title") ||
      attribute(element, "placeholder") ||
      attribute(element, "aria-placeholder") ||
      attribute(element, "data-placeholder") ||
      (byContent ? lastResort(element) : "");
    return tree.cut(tree.squash(name), MAX_NAME);
  }

  const isWidget = (element) => WIDGETS.has(roleOf(element));

  // How a message speaks of an element: `button "Save"`, `div#banner "We use cookies"`.
  function mention(element) {
    const role = roleOf(element);
    const name = tree.cut(
      nameOf(element, role, !WIDGETS.has(role) || NAMED_BY_CONTENT.has(role)),
      80,
    );
    const id = attribute(element, "id");
    const mark = id ? `#${id}` : element.classList.length ? `.${element.classList[0]}` : "";
    const kind = role === "generic" || !name ? tree.cut(element.localName + mark, 60) : role;
    return name ? `${kind} ${JSON.stringify(name)}` : kind;
  }

  return { NAMED_BY_CONTENT, WIDGETS, givenName, isWidget, mention, nameOf, roleOf };
};
