// The home page: it asks who is there, and shows that pupil's lessons.

import { countRight } from "./notebooks.js";
import { fillCache, useNewestSite } from "./offline.js";
import {
  ask,
  byId,
  chooseLanguage,
  LESSONS,
  lessonAddress,
  lessonAt,
  showPage,
  tell,
  words,
} from "./page.js";
import { currentPupil, forgetPupil, knownPupils, newPupil, rememberPupil } from "./pupils.js";
import { allFiles, deleteFiles, isNotebook, withFiles } from "./storage.js";
import { acceptFiles, download } from "./transfer.js";
import { fetchHandout, isStarted, isWork, needsDownload, putAside } from "./work.js";

/** Add a copy of a template to a list, and return the copy's elements by their `data-part`. */
function add(template, list) {
  const copy = byId(template).content.cloneNode(true);
  const parts = [...copy.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]);
  list.append(copy);
  return Object.fromEntries(parts);
}

/** Return the name in a field. If it is empty or taken, say so, and return nothing. */
function newName(field, known) {
  const name = field.value
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const taken = known.find(
    (other) => !other.name.localeCompare(name, "en", { sensitivity: "base" }),
  );
  // Two pupils can have one name, so typing it never opens anyone's work.
  if (taken) return tell(words("name-taken", { name: taken.name }));
  return /[\p{L}\p{N}]/u.test(name) ? name : tell(words("no-name"));
}

/** Let the pupil correct their name, or remove it with their work. */
async function editName(pupil) {
  byId("new-name").value = pupil.name;
  if (await ask(byId("renaming"))) {
    const others = (await knownPupils()).filter((other) => other.database !== pupil.database);
    const name = newName(byId("new-name"), others);
    if (!name || newPupil(name).database === pupil.database) return;
    const files = await allFiles(pupil.database);
    await withFiles(newPupil(name).database, async (store) => files.forEach(store.put));
    rememberPupil(newPupil(name));
  } else if (byId("renaming").returnValue === "remove" && (await ask(byId("removing")))) {
    forgetPupil();
  } else return;
  await deleteFiles(pupil.database);
  location.reload();
}

/** Ask for a name, and return the pupil. */
async function askWho() {
  const known = await knownPupils();
  const { promise, resolve } = Promise.withResolvers();
  for (const pupil of known) {
    const { name } = add("pupil", byId("pupils"));
    Object.assign(name, { textContent: pupil.name, onclick: () => resolve(pupil) });
  }
  byId("who").onsubmit = (event) => {
    event.preventDefault();
    const name = newName(byId("name"), known);
    if (name) resolve(newPupil(name));
  };
  byId("been-here").hidden = !known.length;
  byId("who").hidden = false;
  const pupil = await promise;
  byId("who").hidden = true;
  navigator.storage?.persist?.();
  return pupil;
}

/** Return the lessons to show: those in the page's language or in no other, and those begun. */
function lessonsFor(files) {
  const isSpoken = (lesson) => lesson.language === document.documentElement.lang;
  const editionsOf = ({ name }) => LESSONS.filter((other) => other.name === name);
  const isTheirs = (file, { path }) =>
    file.versionOf === path || (file.path === path && isStarted(file));
  const isShown = (lesson) =>
    lesson === (editionsOf(lesson).find(isSpoken) ?? editionsOf(lesson)[0]) ||
    files.some((file) => isTheirs(file, lesson));
  const order = LESSONS.map((lesson) => lesson.name);
  return LESSONS.filter(isShown).sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

function addCard(lesson) {
  const card = add("card", byId("cards"));
  card.picture.src = lesson.picture;
  Object.assign(card.title, { textContent: lesson.title, lang: lesson.language });
  return card;
}

async function showWork(pupil) {
  const files = await allFiles(pupil.database);
  byId("cards").replaceChildren();
  byId("other-files").replaceChildren();
  for (const lesson of lessonsFor(files)) fillCard(addCard(lesson), lesson, pupil, files);
  const others = files.filter((file) => isWork(file) && !lessonAt(file.versionOf ?? file.path));
  for (const file of others) addFile(byId("other-files"), pupil, file, file.versionOf ?? file.path);
  byId("others").hidden = !others.length;
}

async function fillCard(card, lesson, pupil, files) {
  const { path, exercises } = lesson;
  const file = files.find((each) => each.path === path);
  const hasBegun = isNotebook(file) && isStarted(file);
  const right = (each) => (isNotebook(each) ? countRight(each.content, exercises) : 0);
  const total = exercises.length; // An exam lists none.
  const scoreOf = (each) => (total ? words("score", { right: right(each), total }) : "");
  Object.assign(card.bar, { max: total || 1, value: right(file) });
  card.score.textContent = hasBegun ? scoreOf(file) : words("not-begun");
  card.reminder.hidden = !needsDownload(file);
  card.open.textContent = words(hasBegun ? "continue" : "begin");
  card.open.href = lessonAddress({ path });
  card.handIn.hidden = !hasBegun;
  card.handIn.onclick = async () => {
    await downloadLatest(pupil, path);
    card.reminder.hidden = true;
  };
  card.actions.hidden = false;

  const versions = files.filter((each) => each.versionOf === path && isWork(each));
  versions.sort((a, b) => b.last_modified.localeCompare(a.last_modified));
  for (const version of versions) addFile(card.versions, pupil, version, scoreOf(version));
  card.solution.hidden = !lesson.solution;
  card.solution.href = lessonAddress({ path: lesson.solution });
  card.more.hidden = !isWork(file) && !versions.length;
  if (!isWork(file)) return;
  const handout = await fetchHandout(path);
  card.newer.hidden = !handout || file.handout === handout.handout;
  card.afresh.hidden = !handout;
  card.afresh.onclick = async () => {
    location.assign(lessonAddress({ path, version: await putAside(pupil, handout) }));
  };
}

/** Add a row for an earlier version, or for a file that is no lesson. */
function addFile(list, pupil, file, description) {
  const row = add("file-row", list);
  const style = { dateStyle: "medium", timeStyle: "short" };
  const date = new Date(file.last_modified).toLocaleString(document.documentElement.lang, style);
  row.label.textContent = `${date}: ${description}`;
  row.open.hidden = !isNotebook(file);
  row.open.href = lessonAddress(
    file.versionOf ? { path: file.versionOf, version: file.path } : { path: file.path },
  );
  row.download.onclick = () => downloadLatest(pupil, file.path);
}

/** Download a file as it is now, since another tab may have changed it. */
async function downloadLatest(pupil, path) {
  const file = (await allFiles(pupil.database)).find((each) => each.path === path);
  await (file ? download(pupil, file) : showWork(pupil));
}

async function main() {
  for (const button of byId("languages").children)
    button.onclick = () => chooseLanguage(button.lang);
  for (const lesson of lessonsFor([])) addCard(lesson);
  await useNewestSite();
  fillCache().then((isWhole) => {
    byId("offline").hidden = !isWhole;
  });
  const pupil = currentPupil() ?? (await askWho());
  rememberPupil(pupil);
  const next = new URLSearchParams(location.search).get("next");
  if (next) return location.replace(lessonAddress({ path: next }));
  byId("pupil-name").textContent = pupil.name;
  byId("not-me").onclick = () => {
    forgetPupil();
    location.reload();
  };
  byId("edit-name").onclick = () => editName(pupil);
  acceptFiles(pupil, (address) => location.assign(address));
  await showWork(pupil);
  byId("welcome").hidden = false;
  document.onvisibilitychange = () => {
    if (!document.hidden) currentPupil() ? showWork(pupil) : location.reload();
  };
}

showPage();
document.title = document.querySelector("h1").textContent;
main().catch((error) => tell(words("no-storage", { error: error?.name })));
