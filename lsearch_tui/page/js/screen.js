// The screen as the page finds it.
/** @param {Use} use */
(use) => {
  const tree = use("tree");

  // The page hears of a new size in the next frame, and is drawn for it in the one after.
  async function measure() {
    await tree.nextFrame();
    await tree.nextFrame();
    const colorScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    return { width: innerWidth, height: innerHeight, scale: devicePixelRatio, colorScheme };
  }

  return { measure };
};
