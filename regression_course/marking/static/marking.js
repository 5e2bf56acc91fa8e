// The marking screen: its keys, and saving each entry as it is made.

import { Failure, fieldsOf, find, findAll, go, hooks, inOrder } from "./pages.js";
import { refresh, save, showProblem, submit } from "./pages.js";

const TYPING_PAUSE = 400; // ms
const RETRY = 2000;
let timer;
let overruled = null; // this tab's entry, after another marker saved first

const markForm = () => find("#mark");
const lineBoxes = () => findAll("#mark [name=lines]");
const pointsOf = (box) => Number(box.dataset.points);
const entered = (form) => JSON.stringify({ ...fieldsOf(form), revision: null });
const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => inOrder(saveMark), delay);
}

async function saveMark() {
  const form = markForm();
  if (!form?.classList.contains("unsaved")) return;
  const points = form.elements.points;
  if (!points.validity.valid) throw new Failure(`Not saved. ${points.validationMessage}`);
  const sent = entered(form);
  try {
    const reply = await save(form, fieldsOf(form));
    form.elements.revision.value = reply.revision;
    find("#total").textContent = reply.points;
    find("#done .done").textContent = find("#done progress").value = reply.done;
    form.classList.toggle("unsaved", entered(form) !== sent);
  } catch (failure) {
    if (failure.status === 409) return showTheirs(form);
    if (!failure.status) saveIn(RETRY);
    throw failure;
  }
}

async function showTheirs(mine) {
  await refresh();
  if (!markForm()) throw new Failure("Not saved. This version no longer counts.");
  if (entered(markForm()) === entered(mine)) return showProblem("");
  overruled = fieldsOf(mine);
  showConflict(true);
  find("#conflict q").textContent = overruled.comment;
  throw new Failure("Not saved. Another marker changed this first. You now see what they saved.");
}

// Until the marker has chosen, no key can change the other's mark by accident.
function showConflict(isOpen) {
  find("#conflict").hidden = !isOpen;
  markForm().inert = isOpen;
  showProblem("");
}

function enter({ lines = [], points = "", comment }) {
  const form = markForm();
  for (const box of lineBoxes()) box.checked = lines.includes(box.value);
  form.elements.points.value = points;
  if (comment !== undefined) form.elements.comment.value = comment;
  form.classList.add("unsaved");
  return saveMark();
}

function fullMarks() {
  const earning = lineBoxes().filter((box) => pointsOf(box) > 0);
  const rest = earning.reduce((left, box) => left - pointsOf(box), markForm().dataset.maximum);
  return enter({ lines: earning.map((box) => box.value), points: rest > 1e-9 ? +rest.toFixed(6) : "" });
}

function lineToggled() {
  const { classList, dataset, elements } = markForm();
  const onlyTakesOff = lineBoxes().every((box) => pointsOf(box) <= 0);
  if (onlyTakesOff && !elements.points.value) elements.points.value = dataset.maximum;
  classList.add("unsaved");
}

function digit(number) {
  const boxes = lineBoxes();
  if (!boxes.length && number <= markForm().dataset.maximum) return enter({ points: number });
  if (!boxes[number - 1]) return;
  boxes[number - 1].checked = !boxes[number - 1].checked;
  lineToggled();
  return saveMark();
}

const ACTIONS = {
  full: fullMarks,
  zero: () => enter({ points: 0 }),
  clear: () => enter({}),
  keep: (button) => enter(JSON.parse(button.dataset.mark)),
  theirs: () => showConflict(false),
  mine() {
    showConflict(false);
    return enter(overruled);
  },
  async names() {
    await saveMark();
    const hidden = document.cookie.includes("names=hidden");
    document.cookie = `names=${hidden ? "shown" : "hidden"}; max-age=31536000; samesite=strict`;
    await refresh();
  },
};

const leavesField = (field, key, modified) =>
  key === "Escape" ||
  (key === "Enter" && field.form === markForm() && (modified || !field.matches("textarea")));

function press(key, modified) {
  const field = document.activeElement;
  if (isField(field) && leavesField(field, key, modified)) field.blur();
  else if (isField(field)) {
    // This key waited behind C or P, so it belongs in the field that has the focus by now.
    if (key === "Backspace") return document.execCommand("delete");
    const text = key === "Enter" ? "\n" : key;
    return text.length === 1 && document.execCommand("insertText", false, text);
  }
  const conflict = find("#conflict:not([hidden])");
  if (!conflict && markForm() && /^[1-9]$/.test(key)) return digit(Number(key));
  const controls = findAll("[data-keys]:not([hidden] *)", conflict ?? document);
  const control = controls.find((one) => one.dataset.keys.split(" ").includes(key));
  if (!control) return;
  if (control.href) return go(control.href);
  if (control.dataset.action) return ACTIONS[control.dataset.action](control);
  if (!isField(control)) return control.form ? submit(control.form) : control.click();
  control.focus();
  if (control.type === "number") control.select();
  else control.selectionStart = control.value.length;
}

function isOurs({ key, target }, modified) {
  if (isField(target)) return leavesField(target, key, modified);
  if (key === " ") return document.body.ariaBusy === "true"; // or else it scrolls, or ticks a box
  if (key === "Enter") return !target.matches("a, button, summary");
  const named = ["Escape", "Backspace", "ArrowLeft", "ArrowRight"];
  return !modified && (key.length === 1 || named.includes(key));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!find("main.marking") || event.isComposing || !isOurs(event, modified)) return;
  event.preventDefault();
  if (isField(target)) target.blur(); // at once, so that the next key is not typed into it
  if (!event.repeat || key.startsWith("Arrow")) inOrder(() => press(key, modified));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  if (event.detail) button.blur(); // after a mouse click, Enter still moves on
  inOrder(() => ACTIONS[button.dataset.action](button));
});

document.addEventListener("click", ({ target, detail }) => detail && target.closest("summary")?.blur());

document.addEventListener("input", ({ target }) => {
  if (!target.form || target.form !== markForm()) return;
  if (target.name === "lines") lineToggled();
  target.form.classList.add("unsaved");
  saveIn(isField(target) ? TYPING_PAUSE : 0);
});

hooks.beforeLeaving = async () => {
  while (find("#mark.unsaved")) await saveMark();
};
