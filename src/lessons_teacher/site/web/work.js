// Decides which version of a notebook opens, and saves it. Work is put aside, and never erased.

import { isSetUp, sourcesOf, wasRun, withChanges, withoutFloods } from "./notebooks.js";
import { lessonAt, ROOT } from "./page.js";
import { isNotebook, putAtOnce, withFiles } from "./storage.js";

const isUntouched = (file) => isNotebook(file) && sourcesOf(file.content) === file.handout;

/** Whether a stored file holds anything that the pupil wrote. */
export const isWork = (file) => Boolean(file) && file.type !== "directory" && !isUntouched(file);

export const isStarted = (file) => isWork(file) || (isNotebook(file) && wasRun(file.content));

export const needsDownload = (file) =>
  isNotebook(file) && isWork(file) && sourcesOf(file.content) !== file.downloaded;

/** Return the site's own notebook at this path as a file to store, or null if it has none. */
export async function fetchHandout(path) {
  try {
    const encoded = path.split("/").map(encodeURIComponent).join("/");
    const content = await (await fetch(new URL(`files/${encoded}`, ROOT))).json();
    return notebookFile(path, content, { handout: sourcesOf(content) });
  } catch {
    return null;
  }
}

export function notebookFile(path, content, more) {
  const now = new Date().toISOString();
  const name = path.split("/").pop();
  const kind = { type: "notebook", format: "json", mimetype: "application/x-ipynb+json" };
  const dates = { created: now, last_modified: now };
  return { handout: null, ...more, ...kind, ...dates, name, path, content, writable: true };
}

/** Store a file as another version of its notebook, and return the path that it has there. */
export const putAside = (pupil, file) => withFiles(pupil.database, async (f) => keep(f, file));

function keep(files, file) {
  const path = `versions/${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  files.put({ ...file, path, versionOf: file.path });
  return path;
}

/** One pupil's notebook, while it is open in this tab. */
export class Work {
  #database;
  #file; // As this tab last read or wrote it.
  #saved; // That file's sources.
  #lastSave = Promise.resolve();

  constructor(pupil, path) {
    this.#database = pupil.database;
    this.path = path;
  }

  /**
   * Store the notebook that Jupyter is to open, and return its file, or null if there is none.
   * It is the version that is asked for, or else the pupil's work, or else the latest handout.
   * If the handout has changed, their work gets the corrections, and `news` names a sentence.
   */
  async open(version) {
    const handout = await fetchHandout(this.path);
    return withFiles(this.#database, async (files) => {
      const stored = await files.get(this.path);
      const asked = version && (await files.get(version));
      let chosen = isNotebook(stored) ? stored : handout;
      if (isNotebook(asked) && asked.versionOf === this.path) {
        chosen = { ...asked, path: this.path, versionOf: undefined };
        files.delete(version);
      }
      if (!chosen) return null;
      if (handout && chosen.handout !== handout.handout) {
        const content = isWork(chosen)
          ? withChanges(chosen.content, chosen.handout, handout.content)
          : handout.content;
        if (content) {
          const isChanged = isWork(chosen) && sourcesOf(content) !== sourcesOf(chosen.content);
          this.news = isChanged && "updated";
          await this.#renewDataFiles(files, chosen.content, content);
          chosen = { ...chosen, content, handout: handout.handout };
        } else {
          this.news = chosen.toldOf !== handout.handout && "newer";
          chosen = { ...chosen, toldOf: handout.handout };
        }
      }
      this.#remember(chosen);
      this.#replace(files, stored, { ...chosen, content: withoutFloods(chosen.content) });
      return chosen;
    });
  }

  /** Whether something is written in this notebook that has not been saved. */
  hasEdits(notebook) {
    return sourcesOf(notebook) !== this.#saved;
  }

  /** Save the notebook, once any earlier save has ended, and return its file. */
  save(content, more) {
    const save = async () => {
      const file = await withFiles(this.#database, async (files) => {
        const stored = await files.get(this.path);
        return this.#replace(
          files,
          stored,
          notebookFile(this.path, content, { ...stored, ...more }),
        );
      });
      this.#remember(file);
      return file;
    };
    this.#lastSave = this.#lastSave.then(save, save);
    return this.#lastSave;
  }

  /** Save the notebook as the page closes. Return whether the browser took it. */
  saveAtOnce(content) {
    return putAtOnce(this.#database, notebookFile(this.path, content, this.#file));
  }

  /** Put the lesson's data files aside if its set-up cell has changed. That cell writes them anew. */
  async #renewDataFiles(files, ...notebooks) {
    const [old, now] = notebooks.map(({ cells }) => sourcesOf({ cells: cells.filter(isSetUp) }));
    for (const path of old === now ? [] : (lessonAt(this.path)?.files ?? [])) {
      const file = await files.get(path);
      if (file) keep(files, file);
      files.delete(path);
    }
  }

  #remember(file) {
    this.#file = file;
    this.#saved = sourcesOf(file.content);
  }

  /** Store a file. If it replaces work that this tab has not seen, put that work aside. */
  #replace(files, stored, file) {
    const isSeen =
      isNotebook(stored) &&
      [this.#saved, sourcesOf(file.content)].includes(sourcesOf(stored.content));
    if (isWork(stored) && !isSeen) keep(files, stored);
    files.put(file);
    return file;
  }
}
