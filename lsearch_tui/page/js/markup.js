// A document's HTML, and the passwords that must be kept out of it and of the logs.
(use) => {
  const { shadowOf } = use("revealed");
  const { isSecret, secretValues } = use("controls");
  const HOSTS = /^(div|span|p|section|article|aside|main|header|footer|nav|body)$/;
  const COPIES = / (value|data-[\w-]+)="[^"]*"|<script\b[^]*?<\/script>/g;

  const mayHostClosedRoot = (element) =>
    (element.localName.includes("-") || (!element.firstChild && HOSTS.test(element.localName) && element.offsetHeight > 0)) &&
    !shadowOf(element);

  /** Each secret field's value, now or earlier, with whether the document has that text anyway. */
  const passwords = () => {
    const found = new Set();
    let mayHaveClosedRoots = false;
    const search = (root) => {
      for (const element of root.querySelectorAll("*")) {
        const shadow = shadowOf(element);
        if (element.localName === "input" && isSecret(element)) found.add(element.value).add(element.defaultValue);
        if (shadow) search(shadow);
        else mayHaveClosedRoots ||= mayHostClosedRoot(element);
      }
    };
    search(document);
    const values = [...new Set([...found, ...secretValues])];
    const rest = values.some(Boolean) ? document.documentElement.outerHTML.replace(COPIES, "") : "";
    return { passwords: values.map((it) => [it, rest.includes(it)]), mayHaveClosedRoots };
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

  return { html, mayHostClosedRoot, passwords };
};
