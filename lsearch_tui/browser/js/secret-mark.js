// Remembers that a stored secret was typed into this document. It goes when the document does.
() => {
  let marked = false;
  return {
    set: () => (marked = true),
    isSet: () => marked,
  };
};
