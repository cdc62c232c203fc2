// Finds the cells whose text is not what Python ran, and has each card and game say so.
//
// Jupyter marks an edited cell too, but it forgets that when the page is reloaded.

const checksums = new WeakMap();
const sheets = new WeakMap();

// The Adler-32 checksum of a cell's text, as Python's zlib gives it, or undefined with no editor.
function checksumOf(cell) {
  const editor = cell.querySelector(".cm-content");
  const text = (editor?.cmTile ?? editor?.cmView)?.view?.state.doc;
  if (text && !checksums.has(text)) {
    let [low, high] = [1, 0];
    for (const byte of new TextEncoder().encode(text.toString().trim())) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
    checksums.set(text, high * 65536 + low);
  }
  return text && checksums.get(text);
}

function editedFunctions(tab) {
  const heartbeat = tab.querySelector(
    ".lessons-live:not(.jupyter-widgets-disconnected) [data-ran]",
  );
  const cells = new Map(); // By the number beside them, which a cell from before a restart may share.
  for (const prompt of tab.querySelectorAll(".jp-CodeCell .jp-InputPrompt")) {
    const count = Number(prompt.textContent.match(/\d+/));
    cells.set(count, [...(cells.get(count) ?? []), prompt.closest(".jp-Cell")]);
  }
  return JSON.parse(heartbeat?.dataset.ran ?? "[]").flatMap(([count, checksum, functions]) => {
    const differs = (cell) => (checksumOf(cell) ?? checksum) !== checksum;
    return cells.get(count)?.every(differs) ? functions : [];
  });
}

setInterval(() => {
  for (const tab of document.querySelectorAll(".jp-NotebookPanel:not(.lm-mod-hidden)")) {
    if (!sheets.has(tab)) sheets.set(tab, tab.appendChild(document.createElement("style")));
    const users = editedFunctions(tab).map((name) => `[data-uses~="${CSS.escape(name)}"]`);
    const rule = `#${CSS.escape(tab.id)} :is(${users}) { --if-edited: block; --unless-edited: none; }`;
    if (sheets.get(tab).textContent !== rule) sheets.get(tab).textContent = rule;
  }
}, 300);
