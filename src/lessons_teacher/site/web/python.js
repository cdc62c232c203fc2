// Says when Python is on its way, runs a returning pupil's cells again, and stops an endless one.

import { ask, byId, words } from "./page.js";

const SLOW = 120_000; // Milliseconds after which Python may not be coming at all.

let isLoading = true;
let isSlow = false;
let slowTimer;

// With this class, site.css hides the cards' warnings that Python has forgotten them.
export const isCatchingUp = () => document.body.classList.contains("catching-up");

export function startPython(panel) {
  const session = panel.sessionContext;
  const follow = () => setLoading(!["idle", "busy"].includes(session.session?.kernel?.status));
  session.statusChanged.connect(follow);
  follow();
  catchUp(panel);
}

/** Offer a restart, since a page cannot interrupt the Python that it runs. */
export async function offerToStop(panel) {
  const session = panel.sessionContext;
  if (session.session?.kernel?.status !== "busy" || !(await ask(byId("stop")))) return;
  await session.restartKernel();
  catchUp(panel);
}

/**
 * Run again, from the top, the cells that have run to their end before.
 * That leaves alone an endless cell, one that is being edited, and one that is yet to be predicted.
 */
async function catchUp(panel) {
  const session = panel.sessionContext;
  const hasRun = (cell) => cell.model?.executionCount && !cell.model.isDirty;
  setCatchingUp(panel.content.widgets.some(hasRun));
  try {
    if (!isCatchingUp()) return;
    await session.ready;
    await session.session.kernel.requestIsComplete({ code: "" }); // Any request waits its turn.
    for (const cell of [...panel.content.widgets]) {
      // Unlike Jupyter's commands, this leaves the pupil's cursor and scrolling alone.
      if (hasRun(cell)) await cell.constructor.execute(cell, session).catch(unlessRerun(cell));
    }
  } catch {
    // Python was restarted.
  } finally {
    setCatchingUp(false);
  }
}

/** Return a handler that lets a cell's run be cancelled by the pupil's own run or deletion of it. */
function unlessRerun(cell) {
  return (error) => {
    if (!cell.isDisposed && cell.model.executionState !== "running") throw error;
  };
}

function setCatchingUp(value) {
  document.body.classList.toggle("catching-up", value);
  showStatus();
}

function setLoading(value) {
  isLoading = value;
  isSlow = false;
  clearTimeout(slowTimer);
  if (isLoading) {
    slowTimer = setTimeout(() => {
      isSlow = true;
      showStatus();
    }, SLOW);
  }
  showStatus();
}

function showStatus() {
  let sentence = isCatchingUp() && "catching-up";
  if (isLoading) sentence = isCatchingUp() ? "coming-back" : "coming";
  if (isSlow) sentence = "slow";
  const text = sentence ? words(sentence) : "";
  if (byId("status").textContent !== text) byId("status").textContent = text;
}
