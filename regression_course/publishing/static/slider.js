// Makes each .slider move, by showing the frame that was drawn ahead for its controls' positions.
for (const slider of document.querySelectorAll(".slider")) {
  const index = JSON.parse(document.getElementById(slider.dataset.frames).textContent);
  const form = slider.querySelector("form");
  const picture = slider.querySelector("img");
  const input = (control) => form.querySelector(
    `[name="${control.name}"]${control.is_choice ? ":checked" : ""}`,
  );
  const positions = () => index.controls.map((control) => Number(input(control).value));
  const frameAt = (places) =>
    places.reduce((frame, place, k) => frame * index.controls[k].texts.length + place, 0);

  const loading = new Map();
  const load = (frame) => {
    if (!loading.has(frame)) {
      loading.set(frame, new Promise((resolve, reject) => {
        Object.assign(new Image(), { onload: resolve, onerror: reject, src: index.pictures[frame] });
      }));
    }
    return loading.get(frame).catch((error) => {
      loading.delete(frame); // so that the next move tries again
      throw error;
    });
  };

  const writeValues = () => {
    for (const control of index.controls.filter((control) => !control.is_choice)) {
      const range = input(control);
      range.nextElementSibling.value = control.texts[range.value];
      range.setAttribute("aria-valuetext", control.texts[range.value]);
    }
  };

  // Until the right frame is there, the old one is dimmed: it must not pass for the new one.
  const show = async () => {
    writeValues();
    const frame = frameAt(positions());
    slider.classList.add("waiting");
    const arrived = await load(frame).then(() => true, () => false);
    if (frame !== frameAt(positions())) return;
    slider.classList.toggle("waiting", !arrived);
    slider.classList.toggle("failed", !arrived);
    const readout = arrived ? index.readouts[frame] : "This picture did not load. Are you online?";
    slider.querySelector(".readout").textContent = readout;
    if (arrived) Object.assign(picture, { src: index.pictures[frame], alt: `${index.alt} ${readout}` });
  };

  // Nothing is fetched until a control is used, and then only the frames near its position.
  const loadNearby = ({ target }) => {
    const k = index.controls.findIndex((control) => control.name === target.name);
    if (k < 0) return;
    const places = positions();
    index.controls[k].texts.forEach((_, place) => {
      if (Math.abs(place - positions()[k]) > 6) return;
      places[k] = place;
      load(frameAt(places)).catch(() => {});
    });
  };

  form.addEventListener("input", show);
  for (const kind of ["input", "pointerdown", "focusin"]) form.addEventListener(kind, loadNearby);
  writeValues();
  if (picture.src) slider.querySelector(".readout").textContent = index.readouts[frameAt(positions())];
  else show();
}
