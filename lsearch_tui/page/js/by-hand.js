// Waits for real input, which no script of the page can fake.
() => {
  const next = () =>
    new Promise((done) => {
      for (const type of ["pointerdown", "keydown", "click"])
        addEventListener(type, (it) => it.isTrusted && done(true), true);
    });

  return { next };
};
