// Facts about a document as a whole.
() => {
  // A form or an image can shadow the document's properties by its name.
  const own = (name) => Reflect.get(Document.prototype, name, document);
  // A page that is written leftwards or upwards extends below zero.
  const corner = () => {
    const page = own("scrollingElement") ?? own("documentElement");
    const { direction, writingMode } = getComputedStyle(own("body") ?? own("documentElement"));
    const isUpright = !writingMode.startsWith("horizontal");
    const isLeftward = isUpright ? writingMode.endsWith("rl") : direction === "rtl";
    const isUpward = isUpright && (direction === "rtl") !== (writingMode === "sideways-lr");
    return {
      left: isLeftward ? Math.min(0, page.clientWidth - page.scrollWidth) : 0,
      top: isUpward ? Math.min(0, page.clientHeight - page.scrollHeight) : 0,
    };
  };
  return {
    corner,
    info: () => ({ url: location.href, title: own("title").slice(0, 10_000), readyState: own("readyState") }),
    // Of a document that is not yet parsed: whether it shows text, and the script that it stands at.
    stall: () => {
      const last = [...document.querySelectorAll("*")].at(-1);
      const script = last?.localName === "script" && URL.parse(last.src);
      return [!!own("body")?.innerText.trim(), script ? (script.origin + script.pathname).slice(0, 200) : null];
    },
    contentType: () => own("contentType"),
    view: () => ({ x: scrollX, y: scrollY, scale: devicePixelRatio, zoom: visualViewport?.scale ?? 1, ...corner() }),
  };
};
