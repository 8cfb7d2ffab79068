// Signs that a person is signed in to this page.
() => {
  const OUT =
    /^((sign|log)[ -]?(me )?(out|off)|abmelden|ausloggen|(se )?déconne\w+|cerrar sesión|ログアウト|退出登录)(?!\w)/i;
  const IN = /^((sign|log)[ -]?in|anmelden|se connecter|connexion|iniciar sesión|ログイン|登录)( ?(\/|or) .{1,20})?$/i;
  const TOKEN = /(access|auth|refresh|id|user|session)[-_.]?token|^token$|jwt|^auth$|authuser|oidc\.user/i;
  const TOP_OF_PAGE = 150;

  function storedNames() {
    try {
      return [...Object.keys(localStorage), ...Object.keys(sessionStorage)];
    } catch {
      return []; // A sandboxed document has no storage.
    }
  }

  /** @param {Element} control */
  const isInHeader = (control) =>
    !!control.closest("header, nav, [role=banner]") || control.getBoundingClientRect().top + scrollY < TOP_OF_PAGE;

  function signs() {
    const found = { offers_out: false, offers_in: false, has_token: storedNames().some((it) => TOKEN.test(it)) };
    for (const control of document.querySelectorAll("a, button, input[type=submit], [role=menuitem]")) {
      const label = (control.getAttribute("value") || control.textContent || "").trim();
      if (label.length > 40) continue;
      found.offers_out ||= OUT.test(label);
      found.offers_in ||= IN.test(label) && control.checkVisibility() && isInHeader(control);
    }
    return found;
  }

  /** @param {number} limit */
  const text = (limit) => `${document.title}\n${document.body?.innerText ?? ""}`.slice(0, limit);

  return { signs, text };
};
