// Small conveniences for every page of a fit. None of them is needed to read it.
const all = (selector) => [...document.querySelectorAll(selector)];

async function copy(button, text) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return prompt("Copy this:", text); // Browsers allow the clipboard only on HTTPS and on this machine.
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

// Sliders and picked topics live in the address, so that a link shows what its sender saw.
function remember(name, value) {
  const address = new URL(location);
  value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  history.replaceState(null, "", address);
}

// An editor sees pages that readers do not. Whether this is one is learnt by asking for it as a reader.
async function warnIfWithheld(address) {
  const warning = document.querySelector("[data-withheld]");
  if (!warning) return;
  const { status } = await fetch(address, { method: "HEAD", credentials: "omit" });
  warning.hidden = ![400, 404].includes(status);
  if (!warning.hidden) warning.closest(".popover").open = true;
}

document.addEventListener("click", ({ target }) => {
  const cited = document.querySelector("[data-address]");
  if (cited) cited.textContent = new URL(cited.dataset.address + location.search + location.hash, location);
  if (target.matches("[data-copy-link]")) copy(target, cited.textContent);
  if (target.matches("[data-copy-link], .popover:not([open]):has([data-withheld]) > summary")) {
    warnIfWithheld(cited.textContent);
  }
  if (target.dataset.copy) copy(target, document.getElementById(target.dataset.copy).textContent.trim());
  all(".popover[open]").forEach((popover) => (popover.open = popover.contains(target)));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    all(".popover[open]").forEach((popover) => {
      popover.open = false;
      popover.firstElementChild.focus();
    });
  }
  const search = document.querySelector(".search input");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});

// A filter left empty stays out of the address.
for (const form of all("form[data-tidy]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)];
    const inUse = ([name, value], place) => value && (name !== "share" || fields[place - 1][1]);
    location.search = new URLSearchParams(fields.filter(inUse));
  });
}

for (const place of all(".topic-map li")) {
  const light = (on) => () => {
    for (const topic of [place.dataset.topic, ...place.dataset.nearest.split(" ")]) {
      document.querySelector(`.topic-map [data-topic="${topic}"]`)?.classList.toggle("near", on);
    }
  };
  for (const event of ["pointerenter", "focusin"]) place.addEventListener(event, light(true));
  for (const event of ["pointerleave", "focusout"]) place.addEventListener(event, light(false));
}
