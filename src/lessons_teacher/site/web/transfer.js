// Moves work between the browser and the pupil's own files: "Hand in" and "Open my file".

import { parse, recognise, sourcesOf, typedName } from "./notebooks.js";
import { byId, LESSONS, lessonAddress, tell, words } from "./page.js";
import { rememberPupil } from "./pupils.js";
import { bytesOf, isNotebook, withFiles } from "./storage.js";
import { fetchHandout, notebookFile, putAside } from "./work.js";

const MAX_BYTES = 200_000_000; // More than any notebook, and less than would crash the tab.

/** Download a file, and note that it has been downloaded. */
export async function download(pupil, file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(file)], { type: "application/octet-stream" }));
  link.download = isNotebook(file) ? nameWithOwner(pupil, file) : file.name;
  link.click();
  if (!isNotebook(file)) return;
  await withFiles(pupil.database, async (files) => {
    const stored = await files.get(file.path);
    if (stored) files.put({ ...stored, downloaded: sourcesOf(file.content) });
  });
}

/** Return a name such as "01_annalyn_Ada.ipynb", as pupils share the Downloads folder too. */
function nameWithOwner(pupil, file) {
  const owner = typedName(file.content) || (pupil.isShared ? "" : pupil.name);
  const safe = owner.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[file.name.replace(/\.ipynb$/i, ""), ...safe].join("_").slice(0, 80)}.ipynb`;
}

/** Open each file that the pupil chooses or drops on the page, by calling `goTo(address)`. */
export function acceptFiles(pupil, goTo) {
  const input = byId("file");
  const open = async (file) => {
    rememberPupil(pupil);
    const address = await receive(pupil, file).catch((error) => {
      tell(words("unreadable", { file: file.name, error: error?.name }));
    });
    input.value = ""; // Or choosing the same file again would do nothing.
    if (address) goTo(address);
  };
  byId("open-file").onclick = () => {
    rememberPupil(pupil); // The page may have been idle for so long that it would ask who is there.
    input.click();
  };
  input.onchange = () => input.files[0] && open(input.files[0]);
  const catchFiles = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") open(event.dataTransfer.files[0]);
  };
  addEventListener("dragover", catchFiles, true);
  addEventListener("drop", catchFiles, true);
}

/** Store a file beside its lesson, and return the address that opens it. If it is unfit, say why. */
async function receive(pupil, file) {
  const refuse = (reason) => tell(words(reason, { file: file.name }));
  if (!file.size) return refuse("empty");
  const text = file.size < MAX_BYTES ? await file.text() : "";
  const notebook = parse(text);
  if (!notebook) return refuse(/^\s*{.*"cell_type"/s.test(text) ? "damaged" : "no-notebook");
  const lesson = recognise(notebook, LESSONS);
  if (!lesson) return refuse("no-lesson");
  // Another computer's kernel would make Jupyter ask which one to use.
  const { metadata } = (await fetchHandout(lesson.path))?.content ?? notebook;
  const cells = notebook.cells.map((cell) => ({ metadata: {}, ...cell }));
  const more = { downloaded: sourcesOf(notebook) };
  const version = await putAside(
    pupil,
    notebookFile(lesson.path, { ...notebook, cells, metadata }, more),
  );
  return lessonAddress({ path: lesson.path, version, file: file.name });
}
