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

export async function goToCell(panel, index) {
  const notebook = panel.content;
  notebook.activeCellIndex = index;
  await panel.revealed;
  await notebook.scrollToItem(index, "center");
}
