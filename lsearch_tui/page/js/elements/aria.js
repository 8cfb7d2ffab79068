// Roles, after WAI-ARIA and HTML-AAM, and which of them take their name from their content.
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const names = use("names");
  const { givenName } = names;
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

  const nameOf = (element, role = roleOf(element), byContent = NAMED_BY_CONTENT.has(role)) =>
    names.nameOf(element, byContent, byContent && !NAMED_BY_CONTENT.has(role));

  const isWidget = (element) => WIDGETS.has(roleOf(element));

  // How a message speaks of an element: `button "Save"`, `div#banner "We use cookies"`.
  function mention(element) {
    const role = roleOf(element);
    const name = tree.cut(
      nameOf(element, role, !WIDGETS.has(role) || NAMED_BY_CONTENT.has(role)),
      80,
    );
    const id = element.getAttribute("id")?.trim();
    const mark = id ? `#${id}` : element.classList.length ? `.${element.classList[0]}` : "";
    const kind = role === "generic" || !name ? tree.cut(element.localName + mark, 60) : role;
    return name ? `${kind} ${JSON.stringify(name)}` : kind;
  }

  return { NAMED_BY_CONTENT, WIDGETS, givenName, isWidget, mention, nameOf, roleOf };
};
