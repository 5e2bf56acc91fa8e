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

export function goToCell({ content: notebook }, index) {
  notebook.activeCellIndex = index;
  const { node } = notebook.activeCell;
  keepScrolling(notebook, () => {
    if (node.isConnected) node.scrollIntoView({ block: "center" });
    else notebook.scrollToItem(index, "center").catch(() => {}); // rejected if asked again
  });
}

// Cells change their heights as they are drawn and run, so scroll again until the student moves.
export function keepScrolling(notebook, scroll) {
  const index = notebook.activeCellIndex;
  const follow = new ResizeObserver(() => {
    if (notebook.isDisposed || notebook.activeCellIndex !== index) follow.disconnect();
    else if (notebook.isVisible) scroll();
  });
  for (const { node } of [notebook, ...notebook.widgets]) follow.observe(node);
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    notebook.node.addEventListener(event, () => follow.disconnect(), { once: true, capture: true });
  }
}
