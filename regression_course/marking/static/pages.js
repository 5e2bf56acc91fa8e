// Moving between screens, and saving forms. The server draws all the HTML.

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
export const hooks = { beforeLeaving: async () => {} };

export class Failure extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status; // 0 if the server did not answer
  }
}

let last = Promise.resolve();
let failures = 0;
let pending = 0;

// Each action waits for the one before, so quick keys reach the answer that they were meant for.
// If one fails, those behind it are dropped.
export function inOrder(action) {
  const failuresBefore = failures;
  document.body.ariaBusy = ++pending > 0;
  last = last
    .then(() => failures === failuresBefore && action())
    .catch((failure) => {
      failures += 1;
      showProblem(failure.message);
    })
    .finally(() => (document.body.ariaBusy = --pending > 0));
}

export function showProblem(message) {
  find("#problem").textContent = message;
  if (message) showStatus("");
}

export function showStatus(message) {
  find("#status").textContent = message;
}

async function request(address, options) {
  try {
    const response = await fetch(address, options);
    return [response.status, await response.text()];
  } catch {
    return [0, ""];
  }
}

const NO_ANSWER = "The server does not answer. Start course mark again, and keep this tab open.";

async function fetchPage(address) {
  const [status, html] = await request(address);
  if (!status) throw new Failure(NO_ANSWER);
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector("main")) throw new Failure(page.body.textContent, status);
  return page;
}

export function fieldsOf(form) {
  const fields = {};
  for (const { name, type, value, checked, dataset } of findAll("[name]:not(button)", form)) {
    if ("list" in dataset) (fields[name] ??= []).push(...(checked ? [value] : []));
    else if (type === "checkbox") fields[name] = checked;
    else if (type === "datetime-local" && value.length === 16) fields[name] = `${value}:00`;
    else fields[name] = value.trim();
  }
  return fields;
}

export async function save(form, fields) {
  showStatus("Saving…");
  const body = JSON.stringify(fields);
  const [status, reply] = await request(form.getAttribute("action"), { method: "POST", body });
  if (status !== 200) {
    const fromUs = status === 400 || status === 409;
    const why = fromUs ? JSON.parse(reply).error : status ? `The server said ${status}.` : NO_ANSWER;
    throw new Failure(`Not saved. ${why}`, status);
  }
  showProblem("");
  showStatus("Saved");
  return JSON.parse(reply);
}

function show(page) {
  const scrolled = findAll("[data-keeps-place]").map((part) => [part.id, part.scrollTop]);
  const folds = findAll("details[id]").map((fold) => [fold.id, fold.open]);
  document.title = page.title;
  for (const part of ["nav", "main"]) find(part).replaceWith(page.querySelector(part));
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo(0, top);
  arrive();
}

function arrive() {
  const { address } = find("main").dataset;
  if (address) history.replaceState(null, "", address);
  for (const part of findAll("[data-from]")) {
    fetchPage(part.dataset.from).then(
      (page) => part.replaceWith(page.getElementById(part.id) ?? page.getElementById("error")),
      (failure) => showProblem(failure.message),
    );
  }
}

export async function go(address) {
  await hooks.beforeLeaving();
  if (find("form.edited") && !confirm("You have changes that are not saved. Leave them?")) return;
  const page = await fetchPage(address);
  history.pushState(null, "", address);
  showProblem("");
  showStatus("");
  show(page);
  scrollTo(0, 0);
}

// Draw this screen again. What is being typed into another form stays.
export async function refresh() {
  const page = await fetchPage(location.href);
  const focused = document.activeElement.closest("form")?.getAttribute("id");
  for (const form of findAll("form.edited")) {
    page.getElementById(form.getAttribute("id"))?.replaceWith(form);
  }
  show(page);
  document.getElementById(focused)?.querySelector("button")?.focus({ preventScroll: true });
}

export async function submit(form, button) {
  await hooks.beforeLeaving();
  const pressed = button?.name ? { [button.name]: true } : {};
  try {
    await save(form, { ...fieldsOf(form), ...pressed });
  } catch (failure) {
    if (failure.status !== 409) throw failure;
    form.classList.remove("edited");
    await refresh();
    throw new Failure(`${failure.message} The form now shows what they saved.`);
  }
  form.classList.remove("edited");
  await (form.dataset.then ? go(form.dataset.then) : refresh());
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  event.preventDefault();
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) return;
  inOrder(() => form.isConnected && submit(form, button)); // a double click saves once
});

document.addEventListener("input", ({ target }) => {
  if (target.form && target.form !== find("#mark")) {
    target.form.classList.add("edited");
    showStatus("");
  }
  if (target.id !== "filter") return;
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const row of findAll("#filtered tr")) {
    row.hidden = !plain(row.textContent).includes(plain(target.value));
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.origin !== location.origin) link.target = "_blank";
  if (link.target || link.download) return;
  event.preventDefault();
  inOrder(() => {
    showStatus(link.dataset.wait ?? "");
    return go(link.href);
  });
});

addEventListener("popstate", () =>
  inOrder(async () => {
    await hooks.beforeLeaving();
    show(await fetchPage(location.href));
  }),
);
addEventListener("beforeunload", (event) => find(".edited, .unsaved") && event.preventDefault());
arrive();
