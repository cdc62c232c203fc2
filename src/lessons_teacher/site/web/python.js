// Says when Python is on its way, brings a returning pupil's work back, and stops a cell.

import { isSetUp } from "./notebooks.js";
import { ask, byId, words } from "./page.js";

const SLOW = 120_000; // Milliseconds after which Python may not be coming at all.

let isLoading = true;
let isSlow = false;
let slowTimer;

// With this class, site.css hides the warnings that Python has forgotten the notebook.
export const isCatchingUp = () => document.body.classList.contains("catching-up");

/** `isCorrected` says that the set-up cell may be new, and so not yet have written its files. */
export function startPython(panel, isCorrected) {
  const session = panel.sessionContext;
  const follow = () => setLoading(!["idle", "busy"].includes(session.session?.kernel?.status));
  session.statusChanged.connect(follow);
  follow();
  catchUp(panel, isCorrected);
}

/** Offer a restart, since a page cannot interrupt the Python that it runs. */
export async function offerToStop(panel) {
  const session = panel.sessionContext;
  if (session.session?.kernel?.status !== "busy" || !(await ask(byId("stop")))) return;
  await session.restartKernel();
  catchUp(panel);
}

/**
 * Bring back a pupil's set-up, definitions and game, from the cells that ran to their end before.
 * No other cell runs: it could loop for ever, or ask for input. `lite.py` picks the definitions.
 */
async function catchUp(panel, always = false) {
  const session = panel.sessionContext;
  const textOf = (cell) => cell.model.sharedModel.source;
  const ran = panel.content.widgets.filter(({ model }) => model.executionCount && !model.isDirty);
  const setUp = panel.content.widgets.find((cell) => isSetUp(cell.model.toJSON()));
  const game = ran.filter((cell) => /^\w+\.(play|explore)\([^()]*\)$/.test(textOf(cell))).at(-1);
  // Unlike Jupyter's commands, this leaves the pupil's cursor and scrolling alone.
  const run = (cell) => cell?.constructor.execute(cell, session);
  const cells = JSON.stringify(
    Object.fromEntries(ran.map((cell) => [cell.model.id, textOf(cell)])),
  );
  const resume = "__import__('lessons').jupyter.lite.resume";
  const code = `${resume}(__import__('json').loads(${JSON.stringify(cells)}))`;
  setCatchingUp(always || ran.length > 0);
  try {
    if (!isCatchingUp()) return;
    await session.ready;
    await session.session.kernel.requestIsComplete({ code: "" }); // Any request waits its turn.
    await run(setUp);
    await session.session.kernel.requestExecute({ code, silent: true }).done;
    await run(game);
  } catch {
    // Python was restarted, or the pupil ran one of those cells themselves.
  } finally {
    setCatchingUp(false);
  }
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
