// A document's HTML, and the passwords that must be kept out of it and of the logs.
(use) => {
  const { shadowOf } = use("revealed");
  const { isSecret } = use("controls");

  const passwords = (root = document) => {
    const found = [];
    for (const element of root.querySelectorAll("*")) {
      if (element.localName === "input" && isSecret(element)) found.push(element.value, element.defaultValue);
      const shadow = shadowOf(element);
      if (shadow) found.push(...passwords(shadow));
    }
    return found.filter(Boolean);
  };

  const html = (limit) => {
    let root = document.querySelector(":root");
    if (!root) return "";
    const secret = [...root.querySelectorAll("input[value]")].map(isSecret);
    if (secret.includes(true)) {
      // A copy in a document with no window loads nothing and runs nothing.
      root = document.implementation.createHTMLDocument().importNode(root, true);
      root.querySelectorAll("input[value]").forEach((input, i) => secret[i] && input.removeAttribute("value"));
    }
    const markup = root.outerHTML;
    if (markup.length > limit)
      throw { code: "too_large", message: `The page's HTML is over ${limit.toLocaleString("en")} characters.` };
    return markup;
  };

  return { passwords, html };
};
