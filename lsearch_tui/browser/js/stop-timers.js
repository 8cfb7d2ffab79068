// Cancels every timer of a page that one of them keeps stuck. Timers are numbered in order.
() => {
  const last = setTimeout(() => {});
  for (let timer = last; timer > Math.max(0, last - 1e6); timer--) clearTimeout(timer);
};
