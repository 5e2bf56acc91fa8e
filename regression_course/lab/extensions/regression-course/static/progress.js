// The Progress panel. The server reads the saved notebooks, so it changes with each save.
import { goToCell } from "./places.js";

const STATES = {
  done: ["✓", "right"],
  ready: ["•", "ready to be marked"],
  wrong: ["✗", "not right yet"],
  unchecked: ["?", "not checked: run its check, and save"],
  blank: ["○", "not started"],
};

export async function activate({ app, notebooks, restorer, ServerConnection, Widget }) {
  const panel = new Widget();
  panel.id = "course-progress";
  panel.title.label = "Progress";
  panel.title.caption = "Your progress through the course";
  app.shell.add(panel, "left", { rank: 50 });
  restorer.add(panel, panel.id);

  async function open(path, cell) {
    const opened = await app.commands.execute("docmanager:open", { path });
    await opened.context.ready;
    if (cell) goToCell(opened, cell);
  }

  async function refresh() {
    const server = app.serviceManager.serverSettings;
    const reply = await ServerConnection.makeRequest(`${server.baseUrl}course/progress`, {}, server);
    const progress = await reply.json();
    const focused = panel.node.querySelector(":focus")?.ariaLabel ?? "";
    const shown = notebooks.find((notebook) => notebook.isVisible);
    panel.node.replaceChildren(...page(progress, shown?.context.path, open));
    [...panel.node.querySelectorAll("button")].find((b) => b.ariaLabel === focused)?.focus({ preventScroll: true });
    return progress;
  }

  async function showCurrent() {
    const progress = await refresh();
    panel.node.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    return progress;
  }

  const isLinkToFile = location.pathname.includes("/tree/");
  await app.restored;
  app.serviceManager.contents.fileChanged.connect(refresh);
  notebooks.currentChanged.connect(showCurrent);
  const { next } = await showCurrent();
  if (![...app.shell.widgets("main")].some((tab) => tab.context)) {
    app.shell.activateById(panel.id);
    if (next && !isLinkToFile) await open(next.file, next.is_started && next.item.cell);
  }
}

function page({ notebooks, next }, current, open) {
  const items = notebooks.flatMap((notebook) => notebook.items);
  const advice = next
    ? button(`Next: ${next.item.name}, in ${next.title}`, "next", () => open(next.file, next.item.cell))
    : element("p", "next", notebooks.some((n) => n.problem) ? "See the note below." : "Everything is done.");
  return [
    element("header", "", element("h2", "", `${countDone(items)} of ${items.length} done`), advice),
    ...notebooks.map((notebook) => row(notebook, notebook.file === current, open)),
    element("p", "note", "✓ right  • ready to be marked  ✗ not right yet  ? not checked  ○ not started. Save to update."),
  ];
}

function row({ file, title, items, problem }, isCurrent, open) {
  const heading = button(title, "title", () => open(file));
  heading.append(element("span", "count", items.length ? `${countDone(items)}/${items.length}` : "?"));
  const marks = items.map(({ name, state, cell, is_written }) => {
    const [symbol, meaning] = STATES[state];
    const label = is_written ? `${name} (written)` : name;
    const mark = button(isCurrent ? `${symbol} ${label}` : symbol, state, () => open(file, cell));
    mark.title = mark.ariaLabel = `${label}: ${meaning}`;
    return mark;
  });
  return element("section", isCurrent ? "current" : "", heading, ...marks, element("div", "problem wrong", problem));
}

const countDone = (items) => items.filter(({ state }) => state === "done" || state === "ready").length;

function button(text, className, onclick) {
  return Object.assign(element("button", className, text), { onclick, ariaLabel: text });
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
