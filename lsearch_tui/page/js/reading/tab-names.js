// The name of the tab that shows a panel.
() => {
  const PANEL = /tab(s|bed)?[_-]*(pane|panel|block|content|item|body)/i;
  const LONGEST_NAME = 80;

  /** @param {Element | null | undefined} tab */
  function nameOf(tab) {
    if (!(tab instanceof HTMLElement) || tab.matches("[aria-expanded]:not([role=tab], [data-toggle=tab])")) return "";
    const name = (tab.innerText || tab.ariaLabel || "").replace(/\s+/g, " ").trim();
    return name.length <= LONGEST_NAME ? name : "";
  }

  /** @param {Element} panel */
  function linkedTab(panel) {
    const root = /** @type {Document} */ (panel.getRootNode());
    const label = root.getElementById(panel.getAttribute("aria-labelledby") ?? "");
    if (label || !panel.id) return label;
    const id = CSS.escape(panel.id);
    const links = ["href", "data-target", "data-bs-target", "data-tab"].map((name) => `[${name}="#${id}"]`);
    return root.querySelector(`[aria-controls~="${id}"], [data-tab="${id}"]:not(#${id}), ${links}`);
  }

  /** With no link between them, the tabs are a row of as many things just before the panels. @param {Element} panel */
  function tabInPlace(panel) {
    const isAlike = (/** @type {Element} */ other) =>
      other.role === panel.role && (panel.role || other.classList[0] === panel.classList[0]);
    const panels = [...(panel.parentElement?.querySelectorAll(":scope > *") ?? [])].filter(isAlike);
    if (panel.previousElementSibling?.localName === "label") return panel.previousElementSibling;
    if (panels.length < 2) return null;
    for (const row of [panels[0].previousElementSibling, panel.parentElement?.previousElementSibling]) {
      const named = [...(row?.querySelectorAll("[role=tab]") ?? [])];
      const tabs = named.length
        ? named
        : [...(row?.querySelectorAll("label, button, a, li:not(:has(a, button))") ?? [])];
      if (tabs.length === panels.length) return tabs[panels.indexOf(panel)];
    }
    return null;
  }

  /** "" unless the element is the panel of a tab. @param {Element} element @param {boolean} isHidden */
  function tabOf(element, isHidden) {
    const isPanel = element.role === "tabpanel" || PANEL.test(element.getAttribute("class") ?? "");
    if (!isPanel && !isHidden) return "";
    const tab = linkedTab(element) ?? (isPanel ? tabInPlace(element) : null);
    if (!isPanel && !tab?.matches("[role=tab], [data-tab], [data-toggle=tab], [data-bs-toggle=tab]")) return "";
    // A fold stands under its own title, and a slide's tab is a dot with a number.
    const isFold =
      tab?.localName !== "label" &&
      tab &&
      !tab.parentElement?.matches("[role=tablist]:has([role=tab] ~ [role=tab])") &&
      element.previousElementSibling?.textContent?.trim() === tab.textContent?.trim();
    return isFold || element.closest("[aria-roledescription=carousel], [class*=slide]") ? "" : nameOf(tab);
  }

  return { tabOf };
};
