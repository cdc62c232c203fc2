// The lesson's page: it opens one notebook for one pupil, and keeps it saved.

import { openInJupyter } from "./jupyter.js";
import { fillCache, useNewestSite } from "./offline.js";
import {
  ask,
  byId,
  homeAddress,
  lessonAddress,
  lessonAt,
  showPage,
  tell,
  tellOnTheNextPage,
  words,
} from "./page.js";
import { currentPupil, forgetPupil, rememberPupil } from "./pupils.js";
import { isCatchingUp, offerToStop, startPython } from "./python.js";
import { claim } from "./tabs.js";
import { acceptFiles, download } from "./transfer.js";
import { needsDownload, notebookFile, putAside, Work } from "./work.js";

const SAVE_INTERVAL = 500; // Milliseconds.

const query = new URLSearchParams(location.search);
const path = query.get("path")?.replace(/^\/+/, "");
const pupil = currentPupil();
let work;
let panel; // Jupyter's notebook, for as long as this tab may save it.

const hasEdits = () => Boolean(panel) && work.hasEdits(panel.model.sharedModel);
const onScreen = () => notebookFile(path, panel.model.toJSON());

/** Save the notebook, and return whether that worked. If it did not, the page says so. */
async function save() {
  if (!panel) return true;
  if (hasEdits()) rememberPupil(pupil);
  const { model, content } = panel;
  model.dirty = false;
  const file = await work.save(model.toJSON(), { cell: content.activeCellIndex }).catch(() => null);
  byId("not-saved").hidden = Boolean(file);
  if (file) byId("reminder").hidden = !needsDownload(file);
  return Boolean(file);
}

/** Save whatever has changed. Catching up clears outputs for a moment, which is not saved. */
async function saveChanges() {
  if (hasEdits() || (panel?.model.dirty && !isCatchingUp())) await save();
}

async function handIn() {
  await save();
  await download(pupil, onScreen()); // Not the stored file, in case the save failed.
  byId("reminder").hidden = true;
}

async function goTo(address) {
  await saveChanges();
  location.assign(address);
}

/** Follow a link to another notebook, which gets a page of its own. */
function follow(link) {
  if (link.path === path) panel.setFragment(link.id ?? "");
  else if (link.path.endsWith(".ipynb")) goTo(lessonAddress({ path: link.path }));
}

/** Give the notebook up to another tab. Edits that come too late become an earlier version. */
async function leave(isTooLate) {
  if (!isTooLate) await saveChanges();
  const unsaved = hasEdits() && onScreen();
  panel = null;
  if (unsaved) await putAside(pupil, unsaved);
  tellOnTheNextPage(words(unsaved ? "moved-late" : "moved"));
  location.replace(homeAddress());
}

async function askToMove() {
  if (await ask(byId("open-elsewhere"))) return;
  location.replace(homeAddress());
  await new Promise(() => {});
}

function keepSaved() {
  const again = () => saveChanges().finally(() => setTimeout(again, SAVE_INTERVAL));
  again();
  document.addEventListener("visibilitychange", saveChanges);
  addEventListener("beforeunload", (event) => {
    if (!hasEdits()) return;
    const isSafe = work.saveAtOnce(panel.model.toJSON()) && byId("not-saved").hidden;
    if (!isSafe) event.preventDefault(); // The browser asks whether to leave.
  });
}

function connectBar() {
  byId("home").onclick = (event) => {
    event.preventDefault();
    goTo(homeAddress());
  };
  byId("not-me").onclick = async () => {
    await saveChanges();
    forgetPupil();
    location.assign(homeAddress());
  };
  byId("hand-in").onclick = handIn;
  acceptFiles(pupil, goTo);
  for (const button of document.querySelectorAll("#bar button")) button.disabled = false;
}

async function main() {
  const title = lessonAt(path)?.title ?? path;
  document.title = title;
  Object.defineProperty(document, "title", { get: () => title, set() {} }); // Jupyter would change it.
  byId("pupil-name").textContent = pupil.name;
  rememberPupil(pupil);
  await useNewestSite();
  await claim(`${pupil.database}\n${path}`, askToMove, leave);
  byId("open-elsewhere").onclose = null;
  byId("open-elsewhere").close();
  work = new Work(pupil, path);
  const file = await work.open(query.get("version"));
  if (!file) {
    tellOnTheNextPage(words("not-found", { file: path }));
    return location.replace(homeAddress());
  }
  history.replaceState(null, "", lessonAddress({ path })); // A reload must not swap them again.
  byId("reminder").hidden = !needsDownload(file);
  fillCache();
  panel = await openInJupyter(pupil, file, {
    "docmanager:save": save,
    "docmanager:download": handIn,
    "docmanager:save-as": handIn,
    "rendermime:handle-local-link": follow,
    "notebook:interrupt-kernel": () => offerToStop(panel),
  });
  keepSaved();
  connectBar();
  if (query.has("file")) tell(words("opened", { file: query.get("file"), lesson: title }));
  else if (work.news) tell(words(work.news));
  startPython(panel, work.news === "updated");
}

if (path && pupil) {
  showPage(lessonAt(path)?.language);
  main().catch((error) => tell(words("cannot-open", { error: error?.name })));
} else {
  location.replace(homeAddress(path ? { next: path } : {}));
}
