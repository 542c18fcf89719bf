// Keeps the element marked data-live current while jobs run, and follows its data-go when one ends.
(async function refresh() {
  const ended = document.querySelector("[data-go]"); // A quick job is done before its page has loaded.
  if (ended) return location.replace(ended.dataset.go);
  const live = document.querySelector("[data-live]");
  if (!live) return;
  await new Promise((resume) => setTimeout(resume, 500));
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(live.id);
    if (fresh?.dataset.go) return location.replace(fresh.dataset.go);
    if (fresh?.dataset.live !== live.dataset.live) return location.reload();
    // Only the meters change, so a button being pressed stays where it is.
    const meters = fresh.querySelectorAll(".meter");
    live.querySelectorAll(".meter").forEach((meter, position) => meter.replaceWith(meters[position]));
  } catch {
    // The server is restarting; the job will resume with it.
  }
  refresh();
})();
