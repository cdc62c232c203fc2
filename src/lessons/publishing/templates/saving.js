// Autosave runs so often that the learner's own save would overlap it. Jupyter then takes the
// other save for a stranger's, and offers to revert. So saves wait for their turn.
function saveInTurn() {
  const context = window.jupyterapp.shell.currentWidget?.context;
  if (!context || Object.hasOwn(context, "save")) return;
  const save = context.save.bind(context);
  let last = Promise.resolve();
  context.save = () => (last = last.then(save, save));
}
const waiting = setInterval(() => {
  if (!window.jupyterapp) return;
  clearInterval(waiting);
  window.jupyterapp.shell.currentChanged.connect(saveInTurn);
  saveInTurn();
}, 100);
