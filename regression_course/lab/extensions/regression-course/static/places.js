// JupyterLab reopens the tabs of last time, each at its top. This returns to the cell, too.
export function activate({ notebooks, state }) {
  notebooks.widgetAdded.connect(async (_, panel) => {
    const key = () => `course-place:${panel.context.path}`;
    const [place] = await Promise.all([state.fetch(key()), panel.context.ready]);
    const notebook = panel.content;
    const index = notebook.widgets.findIndex((cell) => cell.model.id === place?.cell);
    notebook.activeCellChanged.connect((_, cell) => {
      if (cell && !panel.isDisposed) state.save(key(), { cell: cell.model.id });
    });
    if (index > 0 && notebook.activeCellIndex === 0) goToCell(panel, index);
  });
}

// Cells change their heights as they are first drawn, so keep to it until the student takes over.
export function goToCell({ content: notebook }, index) {
  notebook.activeCellIndex = index;
  const cell = notebook.activeCell;
  const follow = new ResizeObserver(() => {
    if (notebook.isDisposed || notebook.activeCellIndex !== index) follow.disconnect();
    else if (cell.node.isConnected) cell.node.scrollIntoView({ block: "center" });
    else if (notebook.isVisible) notebook.scrollToItem(index, "center").catch(() => {});
  });
  for (const { node } of notebook.widgets) follow.observe(node);
  follow.observe(notebook.node);
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    notebook.node.addEventListener(event, () => follow.disconnect(), { once: true, capture: true });
  }
}
