// Facts about a document as a whole.
() => {
  // A form or an image can shadow the document's properties by its name.
  const own = (name) => Reflect.get(Document.prototype, name, document);
  return {
    info: () => ({ url: location.href, title: own("title").slice(0, 10_000), readyState: own("readyState") }),
    view: () => ({ x: scrollX, y: scrollY, scale: devicePixelRatio, zoom: visualViewport?.scale ?? 1 }),
  };
};
