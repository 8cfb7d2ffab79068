// Naming a document's frames for WebDriver, which enters a frame through its element.
(use) => {
  const revealed = use("revealed");
  const { elements } = use("unveil");
  const ids = new WeakMap();

  function list() {
    const owners = [...elements()].filter((it) => it.matches("iframe, frame") && it.contentWindow);
    return owners.map((owner) => {
      if (!ids.has(owner)) ids.set(owner, Math.random().toString(36).slice(2));
      revealed.frames.set(ids.get(owner), owner);
      return [ids.get(owner), owner];
    });
  }

  return { list };
};
