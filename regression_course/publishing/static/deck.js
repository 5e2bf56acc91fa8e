// A slider never keeps the keyboard after a click, so that a presenter's remote goes on working.
// The up and down arrows move the control that was touched last, or else the slide's first.
const lastTouched = new WeakMap();

function nudge(step) {
  const form = Reveal.getCurrentSlide().querySelector(".slider form");
  if (!form) return step > 0 ? Reveal.prev() : Reveal.next();
  const named = form.querySelector(`[type=range][name="${form.dataset.first}"]`);
  const range = lastTouched.get(form) ?? named ?? form.querySelector("[type=range]");
  range?.stepUp(step);
  range?.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const form of document.querySelectorAll(".slider form")) {
  form.addEventListener("focusin", ({ target }) => {
    if (target.type === "range") lastTouched.set(form, target);
  });
  form.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
  form.addEventListener("keydown", (event) => {
    if (!["PageUp", "PageDown"].includes(event.key)) return;
    event.preventDefault();
    event.target.blur(); // reveal.js then takes the key
  });
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 8,
  center: false,
  controls: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  keyboard: { 38: () => nudge(1), 40: () => nudge(-1) },
  plugins: [RevealNotes],
});
