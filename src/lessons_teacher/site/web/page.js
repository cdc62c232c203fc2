// What the home page and the lesson's page share: their words, their dialogs, and the way between.

export const ROOT = new URL("..", import.meta.url);
export const LESSONS = JSON.parse(document.getElementById("lessons").textContent);
const NOTICE = `notice for ${ROOT.pathname}`;
const LANGUAGE = `language of ${ROOT.pathname}`;

// Older tablets lack this.
Promise.withResolvers ??= () => {
  const parts = {};
  const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return { promise, ...parts };
};

export const byId = (id) => document.getElementById(id);
export const lessonAt = (path) => LESSONS.find((lesson) => lesson.path === path);

/** Fill the page with its text: in this language, or else in the one that the learner prefers. */
export function showPage(language) {
  const editions = [...document.querySelectorAll("template[lang]")];
  const wishes = [language, localStorage.getItem(LANGUAGE), ...navigator.languages];
  const offered = wishes.map((wish) => editions.find(({ lang }) => lang === wish?.split("-")[0]));
  const edition = offered.find(Boolean) ?? editions[0];
  document.documentElement.lang = edition.lang;
  document.body.prepend(edition.content);
  const notice = sessionStorage.getItem(NOTICE);
  sessionStorage.removeItem(NOTICE);
  if (notice) tell(notice);
}

export function chooseLanguage(language) {
  localStorage.setItem(LANGUAGE, language);
  location.reload();
}

/** Return a sentence of sentences.html, with its `{placeholders}` filled in. */
export function words(name, values = {}) {
  const sentence = document.querySelector(`[data-sentence="${name}"]`).textContent;
  return sentence.replace(/{(\w+)}/g, (_placeholder, key) => values[key]);
}

/** Show a dialog, and return whether the learner pressed its "yes" button. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

export function tell(text) {
  byId("notice-text").textContent = text;
  byId("notice").showModal();
}

export function tellOnTheNextPage(text) {
  sessionStorage.setItem(NOTICE, text);
}

export const homeAddress = (query = {}) => address("index.html", query);
export const lessonAddress = (query) => address("lab/index.html", query);

function address(page, query) {
  return Object.assign(new URL(page, ROOT), { search: new URLSearchParams(query) }).href;
}

// The Back button can bring a page back from memory, when its work and its pupil have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
