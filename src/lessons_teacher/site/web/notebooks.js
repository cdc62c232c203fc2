// Questions about a notebook's JSON. Nothing here touches the page or the storage.

const MAX_OUTPUT = 1_000_000; // Characters in one cell's outputs. The largest card has far fewer.

const joined = (text) => [text ?? ""].flat().join("");
const codeCells = (notebook) => notebook.cells.filter((cell) => cell.cell_type === "code");
const sourceOf = (cell) => joined(cell.source);
const codeOf = (notebook) => codeCells(notebook).map(sourceOf).join("\n");

/** Return all that is written in the cells, as one string to compare. Outputs are left out. */
export const sourcesOf = (notebook) => JSON.stringify(notebook.cells.map(sourceOf));

export const wasRun = (notebook) => codeCells(notebook).some((cell) => cell.execution_count);

/** Return the notebook in a file's text, or null if the text is not a whole notebook. */
export function parse(text) {
  const isText = (source) => [source].flat().every((line) => typeof line === "string");
  const isCell = (cell) =>
    ["code", "markdown", "raw"].includes(cell.cell_type) &&
    isText(cell.source) &&
    (cell.outputs ?? []).every((output) => output.output_type);
  try {
    const notebook = JSON.parse(text);
    return notebook.nbformat === 4 && notebook.cells.every(isCell) ? notebook : null;
  } catch {
    return null;
  }
}

/** Return the name that is typed after `student_name =`, or "". */
export function typedName(notebook) {
  return (
    codeOf(notebook)
      .match(/^student_name *= *(["'])(.*?)\1/m)?.[2]
      .trim() ?? ""
  );
}

/** Count the exercises whose latest check's card says that they are right. */
export function countRight(notebook, exercises) {
  const inOrder = codeCells(notebook).sort((a, b) => a.execution_count - b.execution_count);
  const signs = new Map();
  for (const output of inOrder.flatMap((cell) => cell.outputs ?? [])) {
    const [, sign, name] = joined(output.data?.["text/plain"]).match(/^(\S) (\w+):/) ?? [];
    signs.set(name, sign);
  }
  return exercises.filter((name) => signs.get(name) === "✓").length;
}

export const isSetUp = (cell) =>
  cell.cell_type === "code" && sourceOf(cell).includes("set_language(");

/**
 * Return a pupil's notebook with the corrections to its handout, and all that they wrote.
 * `before` has the sources that it began with, if they are known. It returns null for a whole new
 * edition, which would make a muddle of their work.
 */
export function withChanges(notebook, before, handout) {
  const isIn = (sources) => (cell) => sources.includes(sourceOf(cell));
  const isGiven = (cell) => cell.cell_type === "markdown" || isSetUp(cell);
  if (!before) {
    const isCurrent = handout.cells.filter(isGiven).every(isIn(notebook.cells.map(sourceOf)));
    return isCurrent ? notebook : null;
  }
  const old = JSON.parse(before);
  const changed = handout.cells.filter((cell) => !isIn(old)(cell));
  if (changed.length > Math.max(5, handout.cells.length / 5)) return null;
  const origin = (cell) => old[/^cell-(\d+)$/.exec(cell.id)?.[1]] ?? sourceOf(cell);
  const cells = [];
  const places = new Map(); // For a cell of the pupil's, the same cell in the result.
  for (const cell of handout.cells) {
    const theirs = notebook.cells.find((c) => !places.has(c) && origin(c) === sourceOf(cell));
    if (theirs || changed.includes(cell)) cells.push({ ...(theirs ?? cell), id: cell.id });
    places.set(theirs, cells.at(-1));
  }
  // Each of their own cells goes before the one that followed it. So it is below a new starter.
  let next;
  for (const cell of [...notebook.cells].reverse()) {
    if (!places.has(cell) && isIn(old)(cell)) continue;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const placed = places.get(cell) ?? { ...cell, id };
    if (!places.has(cell)) cells.splice(next ? cells.indexOf(next) : cells.length, 0, placed);
    next = placed;
  }
  return { ...notebook, cells };
}

/** Return the lesson that a notebook was made from, if it is one of these, by what it holds. */
export function recognise(notebook, lessons) {
  const code = codeOf(notebook);
  const language = code.match(/set_language\(\W+([\w-]+)/)?.[1];
  // A teacher's own lesson is named in its set-up cell. Its exercises may have the names of ours.
  const own = code.match(/\bunpack\("(\w+)"/)?.[1];
  const defined = new Set(Array.from(code.matchAll(/^def +(\w+)/gm), (match) => match[1]));
  const share = ({ exercises }) =>
    exercises.filter((x) => defined.has(x)).length / exercises.length;
  const fits = (lesson) => (own ? lesson.own && lesson.name === own : share(lesson) > 0);
  const speaks = (lesson) => lesson.language === language;
  return lessons.filter(fits).sort((a, b) => share(b) - share(a) || speaks(b) - speaks(a))[0];
}

/** Return the notebook without any outputs that are so large that they would freeze the page. */
export function withoutFloods(notebook) {
  const isFlooded = (cell) => JSON.stringify(cell.outputs ?? []).length > MAX_OUTPUT;
  const cleared = (cell) => ({ ...cell, outputs: [], execution_count: null });
  const cells = notebook.cells.map((cell) => (isFlooded(cell) ? cleared(cell) : cell));
  return { ...notebook, cells };
}
