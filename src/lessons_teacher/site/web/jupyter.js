// Starts JupyterLite on one pupil's files, with one notebook open. jupyter.json has its settings.

import { byId, ROOT } from "./page.js";

/** Open a stored notebook, and return its panel. `commands` replaces some of Jupyter's, by id. */
export async function openInJupyter(pupil, file, commands) {
  const app = await start({ contentsStorageName: pupil.database });
  await app.started;
  // Python loads while the notebook is being drawn. The notebook finds this session by its path.
  const session = {
    path: file.path,
    name: file.name,
    type: "notebook",
    kernel: { name: "python" },
  };
  const connection = await app.serviceManager.sessions.startNew(session);
  connection.dispose(); // Only the first connection hears from widgets, so it must be the notebook's.
  await app.restored;
  app.serviceManager.contents.createCheckpoint = async () => {}; // A copy that nobody could reach.
  // The side bars are empty, but keep their room until something makes Jupyter look at them.
  for (const side of ["left", "right"]) app.shell.toggleSideTabBarVisibility(side);
  const panel = await app.commands.execute("docmanager:open", { path: file.path });
  await panel.context.ready;
  replaceCommands(app.commands, commands);
  // The page is this notebook's. Closing it would leave nothing to see, and nothing to save.
  panel.title.closable = false;
  panel.close = () => {};
  await panel.revealed;
  if (file.cell) returnToCell(panel.content, file.cell);
  return panel;
}

/**
 * Select a cell, and keep it in view until the pupil takes over.
 * Scrolling once is not enough, as the cells above it change height while they are drawn and run.
 */
function returnToCell(notebook, index) {
  notebook.activeCellIndex = index;
  const { node } = notebook.activeCell;
  const observer = new ResizeObserver(() => {
    const cell = node.getBoundingClientRect();
    const view = notebook.outerNode.getBoundingClientRect();
    if (cell.top < view.top || cell.bottom > view.bottom) node.scrollIntoView({ block: "center" });
  });
  observer.observe(notebook.viewportNode);
  const stop = () => observer.disconnect();
  notebook.activeCellChanged.connect(stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, true);
}

/** Load JupyterLite with these options added to the site's, and return the application. */
async function start(options) {
  await import(new URL("config-utils.js", ROOT)); // It gathers the site's options in this element.
  const config = byId("jupyter-config-data");
  config.textContent = JSON.stringify({ ...JSON.parse(config.textContent), ...options });
  return new Promise((resolve, reject) => {
    // JupyterLite announces the application only by setting this variable.
    Object.defineProperty(window, "jupyterapp", {
      configurable: true,
      set(app) {
        Object.defineProperty(window, "jupyterapp", { value: app });
        resolve(app);
      },
    });
    const script = document.createElement("script");
    script.src = new URL("build/lab/bundle.js", ROOT);
    script.onerror = () => reject(new DOMException(script.src, "NetworkError"));
    document.head.append(script);
  });
}

/** Make menus, buttons and keys call our functions. Jupyter cannot redefine a command. */
function replaceCommands(registry, commands) {
  const execute = registry.execute.bind(registry);
  registry.execute = async (id, args) => (commands[id] ? commands[id](args) : execute(id, args));
}
