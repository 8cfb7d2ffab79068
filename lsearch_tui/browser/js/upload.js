// Giving files to the input in `revealed.handle`.
(use) => {
  const revealed = use("revealed");
  let parts = [];
  let probe;

  // An input that the page never sees, to learn whether the browser can read our disk.
  const newProbe = () => (probe = Object.assign(document.createElement("input"), { type: "file" }));
  const probeHolds = async (text) => (await probe.files[0]?.text().catch(() => null)) === text;

  const addPart = (index, base64) => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    (parts[index] ??= []).push(new Blob([bytes]));
  };

  const assign = (files) => {
    const transfer = new DataTransfer();
    files.forEach(({ name, type }, i) => transfer.items.add(new File(parts[i] ?? [], name, { type })));
    const input = revealed.handle;
    input.files = transfer.files;
    input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };

  const begin = () => void (parts = []);
  const input = () => revealed.handle;

  return { newProbe, probeHolds, begin, addPart, assign, input };
};
