// Records from the elements that a selector matches.
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const MAX_CHARS = 20_000_000;

  function textOf(element) {
    // These have no box of their own, yet their text is there to be seen.
    if (element.matches("title, option")) return tree.squash(element.textContent);
    if (tree.isFoldedAway(element)) return "";
    if (element.localName === "textarea")
      return tree.isVisible(element) ? tree.squash(controls.valueOf(element)) : "";
    return tree.textOf(element, Infinity, (part) =>
      controls.isMarkedSecret(part) ? controls.REDACTED : null,
    );
  }

  // Some frameworks copy a field's value into its markup.
  function htmlOf(element) {
    if (controls.isSecret(element)) return "";
    let html = element.innerHTML;
    for (const input of element.querySelectorAll("input[value]")) {
      if (!controls.isSecret(input)) continue;
      const copy = document.implementation.createHTMLDocument().importNode(input);
      copy.setAttribute("value", controls.REDACTED);
      html = html.replaceAll(input.outerHTML, () => copy.outerHTML);
    }
    return html;
  }

  function read(element, { source, attribute }) {
    if (source === "text") return textOf(element);
    if (source === "html") return htmlOf(element);
    const value = element.getAttribute(attribute);
    if (source === "url")
      return value === null ? null : (URL.parse(value, element.baseURI)?.href ?? value);
    return value && attribute.toLowerCase() === "value" && controls.isSecret(element)
      ? controls.REDACTED
      : value;
  }

  function fieldOf(record, field) {
    if (!field.selector) return read(record, field);
    const inner = use("revealed").shadowOf(record);
    let found = tree.queryAll(field.selector, [record]);
    if (!found.length)
      found = tree.queryAll(field.selector, [
        ...tree.roots(record),
        ...(inner ? tree.roots(inner) : []),
      ]);
    const element = (field.source === "text" && found.find(tree.isVisible)) || found[0];
    return element ? read(element, field) : null;
  }

  function records(selector, fields, limit) {
    for (const field of fields)
      if (field.selector) tree.queryAll(field.selector, [new DocumentFragment()]);
    const found = tree.queryAll(selector);
    let size = 0;
    const rows = found.slice(0, limit).map((record) => {
      const values = fields.map((field) => fieldOf(record, field));
      size += values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
      if (size <= MAX_CHARS) return values;
      throw {
        code: "too_large",
        message: `The records come to more than ${MAX_CHARS.toLocaleString("en")} characters.`,
      };
    });
    return { rows, total: found.length };
  }

  return { records };
};
