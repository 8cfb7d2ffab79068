// What the browser has decided of a permission for this page.
() => {
  /** A browser asks every time about what it has no name for. @param {PermissionName} name */
  const state = (name) =>
    navigator.permissions.query({ name }).then(
      (status) => status.state,
      () => "prompt",
    );

  return { state };
};
