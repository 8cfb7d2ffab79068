// What the gate knows about one document. It all goes when the document does.
() => {
  const identity = crypto.getRandomValues(new Uint32Array(2)).join();
  let holdsSecret = false;
  return {
    identity: () => identity,
    width: () => innerWidth,
    markSecret: () => (holdsSecret = true),
    holdsSecret: () => holdsSecret,
  };
};
