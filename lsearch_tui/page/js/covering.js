// Painting secret fields grey while a picture is taken. An animation leaves the markup as it is.
/** @param {Use} use */
(use) => {
  const tree = use("tree");
  const controls = use("controls");
  const markup = use("markup");
  // The shadow makes the box opaque, and the filter makes all in it one grey, an autofilled field's colours too.
  const COVER = { boxShadow: "inset 0 0 0 100vmax gray", filter: "contrast(0)" };
  /** @type {Animation[]} */
  let covers = [];

  /** @param {HTMLInputElement} field */
  const showsSecret = (field) => !/password|hidden/.test(field.type) && field.value && controls.isSecret(field);

  /** @param {number} ms When to end, should `uncover` never come. */
  function cover(ms) {
    uncover();
    /** @type {HTMLInputElement[]} */
    const fields = tree.queryAll("input, textarea").filter(showsSecret);
    covers = fields.map((it) => it.animate([COVER, COVER], ms));
    return { count: fields.length, mayHaveClosedRoots: tree.queryAll("*").some(markup.mayHostClosedRoot) };
  }

  function uncover() {
    for (const it of covers.splice(0)) it.cancel();
  }

  return { cover, uncover };
};
