// Sends files as soon as they are chosen or dropped, with their folders, and shows how far it has got.
const form = document.getElementById("upload");
const [drop, idle, sending, problem] = [".drop", ".idle", ".sending", "[role=alert]"].map((part) => form.querySelector(part));
const [meter, activity, cancel] = sending.children;

form.querySelectorAll("[data-scripted], [data-unscripted]").forEach((part) => (part.hidden = !part.hidden));
form.querySelectorAll(".choosing").forEach((picker) => picker.classList.add("button"));
form.querySelector(".choosing").classList.add("primary");

function rest(message = "") {
  [idle.hidden, sending.hidden, problem.hidden, problem.textContent] = [false, true, !message, message];
  form.reset();
}

function send(files) {
  if (!files.length) return rest("There are no files in that folder.");
  if (files.length > Number(form.dataset.mostFiles)) return rest(form.dataset.tooMany);
  if (files.reduce((total, [, file]) => total + file.size, 0) > Number(form.dataset.mostBytes)) return rest(form.dataset.tooLarge);
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (const [path, file] of files) body.append("files", file, path.replace(/[%/]/g, encodeURIComponent));
  [idle.hidden, sending.hidden, problem.hidden] = [true, false, true];
  activity.textContent = `Sending ${files.length > 1 ? `${files.length.toLocaleString("en")} files` : files[0][0]}`;
  meter.value = 0;

  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress.
  request.upload.onprogress = (event) => (meter.value = event.loaded / event.total);
  request.upload.onload = () => (activity.textContent = "Looking at what arrived");
  request.onload = () => {
    if (request.response?.url) location.assign(request.response.url);
    else rest(request.response?.error ?? "The upload was not accepted. Reload this page, and try again.");
  };
  request.onerror = () => rest("The upload was cut off. Check the connection, and try again.");
  request.onabort = () => rest();
  cancel.onclick = () => request.abort();
  request.open("POST", "?format=json");
  request.responseType = "json";
  request.send(body);
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const [reader, found] = [entry.createReader(), []];
  // A folder gives its entries in batches, and then an empty one.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) found.push(...batch);
  return (await Promise.all(found.map(filesIn))).flat();
}

form.addEventListener("change", ({ target }) => {
  if (target.files.length) send([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
});
addEventListener("pageshow", (event) => event.persisted && rest());
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (idle.hidden || !items.length) return;
  const dropped = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : [[file.name, file]];
  });
  try {
    send((await Promise.all(dropped)).flat());
  } catch {
    rest("Some of those files could not be opened. Choose them with the buttons instead.");
  }
});
