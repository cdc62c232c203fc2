// Who has work in this browser, and which of them is at this tab. A pupil is `{name, database}`.

import { typedName } from "./notebooks.js";
import { ROOT, words } from "./page.js";
import { allFiles, isNotebook, withFiles } from "./storage.js";
import { isWork } from "./work.js";

// JupyterLite's own name for it. The first release kept everybody's work there.
const SHARED = `JupyterLite Storage - ${ROOT.pathname}`;
const NAMED = `${SHARED} - `;
const AT_THIS_TAB = `pupil of ${ROOT.pathname}`;
const LAPSE = 30 * 60 * 1000; // After so long, the next class may have sat down.

/** Return the pupil who chose their name in this tab, unless they have been away for long. */
export function currentPupil() {
  const { pupil, seen } = JSON.parse(sessionStorage.getItem(AT_THIS_TAB)) ?? {};
  return Date.now() - seen < LAPSE ? pupil : null;
}

export function rememberPupil(pupil) {
  sessionStorage.setItem(AT_THIS_TAB, JSON.stringify({ pupil, seen: Date.now() }));
}

export function forgetPupil() {
  sessionStorage.removeItem(AT_THIS_TAB);
}

export const newPupil = (name) => ({ name, database: NAMED + name });

/** Return the pupils who have opened a lesson in this browser, in the order of their names. */
export async function knownPupils() {
  const pupils = [];
  for (const { name: database } of await indexedDB.databases()) {
    if (database === SHARED) {
      // A visit that was cut short can have left it with no store of files.
      pupils.push(...ownerOfShared(await allFiles(SHARED).catch(() => [])));
    } else if (database.startsWith(NAMED) && (await withFiles(database, (f) => f.count()))) {
      pupils.push(newPupil(database.slice(NAMED.length)));
    }
  }
  return pupils.sort((a, b) => a.name.localeCompare(b.name));
}

/** Return, in a list, a pupil for the first release's work, with the names that are typed in it. */
function ownerOfShared(files) {
  if (!files.some(isWork)) return [];
  const typed = files.filter(isNotebook).map((file) => typedName(file.content));
  const name = [...new Set(typed.filter(Boolean))].join(", ") || words("unnamed");
  return [{ name, database: SHARED, isShared: true }];
}
