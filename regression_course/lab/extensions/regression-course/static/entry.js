// JupyterLab loads an extension as a "module federation" container: `init` is given JupyterLab's
// own packages, and `get` returns the plugin. Written by hand, it needs no build step.
(() => {
  const here = document.currentScript.src;
  const file = (name) => new URL(name, here).href;
  let shared;

  async function jupyterPackage(name) {
    const versions = Object.values(shared[name]);
    const factory = await (versions.find((version) => version.loaded) ?? versions[0]).get();
    return factory();
  }

  async function plugin() {
    const [{ ILayoutRestorer }, { INotebookTracker }, { IStateDB }, { ServerConnection }, { Widget }] =
      await Promise.all(
        [
          "@jupyterlab/application",
          "@jupyterlab/notebook",
          "@jupyterlab/statedb",
          "@jupyterlab/services",
          "@lumino/widgets",
        ].map(jupyterPackage),
      );
    const parts = await Promise.all(
      ["answers.js", "sliders.js", "places.js", "progress.js"].map((name) => import(file(name))),
    );
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet" });
    style.href = file("style.css");
    document.head.append(style);
    return {
      id: "regression-course:plugin",
      autoStart: true,
      requires: [INotebookTracker, IStateDB, ILayoutRestorer],
      activate(app, notebooks, state, restorer) {
        const lab = { app, notebooks, state, restorer, ServerConnection, Widget };
        parts.forEach((part) => part.activate(lab));
      },
    };
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["regression-course"] = {
    init: (scope) => void (shared = scope),
    get: () => plugin().then((made) => () => ({ __esModule: true, default: made })),
  };
})();
