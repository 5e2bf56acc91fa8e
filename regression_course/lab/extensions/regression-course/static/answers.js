// A double-click opens a Markdown cell, but JupyterLab may leave the keyboard with the notebook,
// where letters are shortcuts. This gives it to the editor, with the line to replace selected.
const PLACEHOLDER = /^\*Double-click here\b.*\*$/m;

export function activate({ notebooks }) {
  notebooks.widgetAdded.connect((_, { content: notebook }) => {
    notebook.node.addEventListener("dblclick", ({ target }) => {
      if (target.closest(".jp-MarkdownOutput")) edit(notebook);
    });
  });
}

function edit(notebook) {
  const { editor, rendered, model } = notebook.activeCell;
  if (rendered || !editor) return;
  notebook.mode = "edit";
  editor.focus();
  const line = PLACEHOLDER.exec(model.sharedModel.getSource());
  if (line) {
    const [start, end] = [0, line[0].length].map((n) => editor.getPositionAt(line.index + n));
    editor.setSelection({ start, end });
  }
}
