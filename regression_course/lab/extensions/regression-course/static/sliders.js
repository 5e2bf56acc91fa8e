// What stock widgets cannot do for the sliders of helpers.explore, whose view.css has the classes.
import { keepScrolling } from "./places.js";

const PATIENCE = 1200; // ms for which a picture may lag behind its controls
const awaited = new WeakSet();

export function activate({ notebooks }) {
  notebooks.widgetAdded.connect((_, panel) => {
    watchSliders(panel.content);
    switchOffWithKernel(panel);
  });
}

function watchSliders(notebook) {
  const seen = new WeakSet();
  let nextFrame;
  function tend() {
    for (const slider of notebook.node.querySelectorAll(".course-slider:has(.slider-settings)")) {
      nameControls(slider);
      watchForLag(slider);
      if (!seen.has(slider)) bringIntoView(notebook, slider);
      seen.add(slider);
    }
  }
  function tendSoon() {
    cancelAnimationFrame(nextFrame);
    nextFrame = requestAnimationFrame(tend);
  }
  new MutationObserver(tendSoon).observe(notebook.node, { subtree: true, childList: true });
  notebook.node.addEventListener("click", tendSoon); // a choice changes only a class
}

const controlsOf = (slider) => [...slider.querySelectorAll(".widget-slider, .widget-toggle-buttons")];
const valueOf = (control) => control.querySelector(".widget-readout, .mod-active")?.textContent.trim();

function nameControls(slider) {
  for (const control of controlsOf(slider)) {
    const label = control.querySelector(".widget-label")?.textContent;
    const handle = control.querySelector("[role=slider]");
    (handle ?? control).setAttribute("aria-label", label);
    // A logarithmic control would otherwise be read out as the number of its stop.
    if (handle) handle.setAttribute("aria-valuetext", valueOf(control));
    else control.setAttribute("role", "group");
    for (const button of control.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.classList.contains("mod-active"));
    }
  }
}

// A busy or unreachable kernel sends no picture, and no word of why.
function watchForLag(slider) {
  const picture = slider.querySelector(".slider-settings"); // a new element with each frame
  if (!isLate(slider)) {
    slider.classList.remove("is-late");
  } else if (!awaited.has(picture)) {
    awaited.add(picture);
    setTimeout(() => {
      awaited.delete(picture);
      slider.classList.toggle("is-late", picture.isConnected && isLate(slider));
    }, PATIENCE);
  }
}

function isLate(slider) {
  const drawn = [...slider.querySelectorAll(".slider-settings b")].map((b) => b.textContent);
  const shown = controlsOf(slider).map((control) => valueOf(control) ?? "");
  const differ = (a, b) => a !== b && Number(a) !== Number(b.replace("−", "-"));
  return drawn.length === shown.length && drawn.some((text, k) => differ(text, shown[k]));
}

// Shift+Enter scrolls to the next cell before the slider has arrived.
function bringIntoView(notebook, slider) {
  const index = notebook.widgets.findIndex((cell) => cell.node.contains(slider));
  if ([index, index + 1].includes(notebook.activeCellIndex)) {
    keepScrolling(notebook, () => slider.scrollIntoView({ block: "nearest" }));
  }
}

// ipywidgets notices only a restart that was asked for in this tab.
function switchOffWithKernel({ node, sessionContext }) {
  const switchOff = () => {
    for (const slider of node.querySelectorAll(".course-slider")) {
      slider.classList.add("jupyter-widgets-disconnected");
    }
  };
  sessionContext.kernelChanged.connect((_, { oldValue }) => oldValue && switchOff());
  sessionContext.statusChanged.connect((_, status) => {
    if (["autorestarting", "dead"].includes(status)) switchOff();
  });
  sessionContext.iopubMessage.connect((_, { header }) => {
    if (header.msg_type === "shutdown_reply") switchOff();
  });
}
