// The elements that hold frames: where a frame's points lie in this document, and what is over them.
(use) => {
  const tree = use("tree");
  const aria = use("aria");
  const targets = use("targets");
  const scrolling = use("scrolling");
  const revealed = use("revealed");

  function linearPart(style) {
    const matrix = new DOMMatrix();
    if (/^[-\d.e]+deg$/.test(style.rotate)) matrix.rotateSelf(parseFloat(style.rotate));
    if (style.scale && style.scale !== "none") {
      const [x, y = x] = style.scale.split(" ").map(Number);
      matrix.scaleSelf(x, y);
    }
    return style.transform === "none" ? matrix : matrix.multiply(new DOMMatrix(style.transform));
  }

  // [a, b, c, d, e, f], from the frame's viewport to this one. Transforms keep a box's centre at
  // the centre of its bounding box, which gives the offset without reading any transform origin.
  function matrixOf(owner) {
    let linear = new DOMMatrix();
    for (const node of tree.lineage(owner))
      linear = linearPart(getComputedStyle(node)).multiply(linear);
    const box = owner.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = owner;
    const zoom = box.width / (Math.abs(linear.a) * width + Math.abs(linear.c) * height) || 1;
    const [a, b, c, d] = [linear.a, linear.b, linear.c, linear.d].map((part) => part * zoom);
    const style = getComputedStyle(owner);
    const x = owner.clientLeft + parseFloat(style.paddingLeft) - width / 2;
    const y = owner.clientTop + parseFloat(style.paddingTop) - height / 2;
    return [
      a,
      b,
      c,
      d,
      box.x + box.width / 2 + a * x + c * y,
      box.y + box.height / 2 + b * x + d * y,
    ];
  }

  function idOf(owner) {
    for (const [id, element] of revealed.frames) {
      if (element === owner) return id;
      if (!element.isConnected) revealed.frames.delete(id);
    }
    return null;
  }

  const marker = (owner) => ({
    isFrame: true,
    frame: idOf(owner),
    name: aria.nameOf(owner) || owner.getAttribute("name") || "",
    url: tree.cut(owner.src ?? "", 2000),
    matrix: matrixOf(owner),
  });

  function ownerOf(id) {
    const owner = revealed.frames.get(id);
    if (!owner?.isConnected)
      throw targets.notYet("stale_ref", "The frame that held the element is gone.", 0);
    return owner;
  }

  const holdOf = (id, label) => ({
    element: ownerOf(id),
    origin: ownerOf(id),
    label: `The frame of ${label}`,
  });
  const matrix = (id) => matrixOf(ownerOf(id));
  const isShown = (id) => !!revealed.frames.get(id) && tree.isVisible(revealed.frames.get(id));
  const focusedFrame = () => idOf(tree.focused());

  function project(owner, points) {
    const [a, b, c, d, e, f] = matrixOf(owner);
    return points.map(
      (point) => point && [a * point[0] + c * point[1] + e, b * point[0] + d * point[1] + f],
    );
  }

  // Where the frame's points are in this document; null for each that the pointer cannot reach.
  function lift(id, points, label, mayScroll) {
    const hold = holdOf(id, label);
    const owner = hold.element;
    targets.checkUsable(hold, { enabled: false });
    if (scrolling.isAnimated(owner))
      throw targets.notYet("element_unstable", `${hold.label} is still moving.`);
    let obstacle = null;
    const reachable = () => {
      const lifted = project(owner, points).map((point) => {
        const hit = point && tree.elementAt(...point);
        if (hit && hit !== owner && !tree.contains(hit, owner)) obstacle = hit;
        return hit === owner ? point : null;
      });
      return lifted.some(Boolean) && lifted;
    };
    const first = () => project(owner, points).find(Boolean);
    const lifted = reachable() || (mayScroll && scrolling.tryPlacings(owner, first, reachable));
    if (lifted) return lifted;
    if (obstacle) throw targets.covered(hold, obstacle);
    throw targets.notYet(
      "element_not_visible",
      `${targets.called(hold)} cannot be scrolled into view.`,
    );
  }

  // Scrolls a point of the frame into view, and says where it then is.
  function show(id, point) {
    const owner = ownerOf(id);
    const at = () => project(owner, [point])[0];
    if (tree.elementAt(...at()) !== owner) scrolling.place(owner, at, 0.5);
    return at();
  }

  function checkUsable(id, label) {
    targets.checkUsable(holdOf(id, label), { enabled: false });
  }

  // A frame in another process tells this one of its focus a moment after taking it.
  async function awaitFocus(id) {
    for (let tries = 0; tries < 20 && focusedFrame() !== id; tries++) await tree.nextFrame();
    return focusedFrame() === id;
  }

  return { awaitFocus, checkUsable, focusedFrame, isShown, lift, marker, matrix, show };
};
