// Facts about a document as a whole.
(use) => {
  const { shadowOf } = use("revealed");
  // A form or an image can shadow the document's properties by its name.
  const own = (name) => Reflect.get(Document.prototype, name, document);

  const info = () => ({ url: location.href, title: own("title").slice(0, 10_000), readyState: own("readyState") });

  const SECRET_FIELD = 'input[type="password" i], input[autocomplete*="password" i]';
  const passwords = (root = document) => {
    const found = [...root.querySelectorAll(SECRET_FIELD)].flatMap((input) => [input.value, input.defaultValue]);
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) found.push(...passwords(shadow));
    }
    return found.filter(Boolean);
  };

  const html = (limit) => {
    let root = own("documentElement");
    if (!root) return "";
    if (root.querySelector(SECRET_FIELD)) {
      // A copy in a document with no window loads nothing and runs nothing.
      root = document.implementation.createHTMLDocument().importNode(root, true);
      for (const input of root.querySelectorAll(SECRET_FIELD)) input.removeAttribute("value");
    }
    const markup = root.outerHTML;
    if (markup.length > limit)
      throw { code: "too_large", message: `The page's HTML is over ${limit.toLocaleString("en")} characters.` };
    return markup;
  };

  const view = () => ({ x: scrollX, y: scrollY, scale: devicePixelRatio });

  return { info, passwords, html, view };
};
