// The page's side of page.py: it reads the notebook's cells, docks the game, and passes keys on.
//
// Each kernel loads its own copy of this module. A view of the widget lies, unseen, in each game
// and beside each card. Outside JupyterLab and Notebook 7, only the keys and the pet's sight work.

const WIDE = 900; // Pixels. In a narrower tab the panel covers the notebook, so it opens on request.
const THROTTLE = 100; // Milliseconds between two reports of the cells.
const GONE = ["restarting", "autorestarting", "terminating", "dead"];
const tabs = new WeakMap(); // What we know of each notebook's tab.
const kernelLife = new AbortController();

const tabOf = (node) => node.closest(".jp-NotebookPanel");
const headerOf = (game) => game.querySelector(".lessons-header");
const isLive = (game) => !game.matches(".jupyter-widgets-disconnected");
const rankOf = (game) => (isLive(game) ? Number(headerOf(game).dataset.rank) : 0);

function listen(target, type, listener, signal) {
  target.addEventListener(type, listener, { capture: true, signal });
}

/** Send the kernel the id and text of each code cell, now and whenever they change. */
function reportCells(model, notebook) {
  let sent;
  let timer;
  const report = () => {
    const cells = notebook.sharedModel.cells.filter((cell) => cell.cell_type === "code");
    const texts = JSON.stringify(cells.map((cell) => [cell.id, cell.source]));
    timer = texts !== sent && !kernelLife.signal.aborted && setTimeout(report, THROTTLE);
    if (timer) model.send({ cells: JSON.parse(texts) });
    sent = texts;
  };
  // Not at once: moving a cell removes it first, and then puts it back.
  notebook.contentChanged.connect(() => queueMicrotask(() => timer || report()));
  report();
}

/** Show "This is from earlier" on each card that the kernel cannot redraw, or does not know. */
function markOldCards(model) {
  const sheet = document.head.appendChild(document.createElement("style"));
  const token = model.get("token");
  const write = () => {
    const outdated = model.get("outdated").map((number) => `.card-${token}-${number}`);
    const others = `[data-lessons="${token}"] .lessons:not(.kernel-${token})`;
    const all = [others, ...(kernelLife.signal.aborted ? [`.kernel-${token}`] : outdated)];
    sheet.textContent = `:is(${all}) > .earlier { display: block !important; }`;
  };
  model.on("change:outdated", write);
  kernelLife.signal.addEventListener("abort", write);
  write();
}

function gamesIn(tab) {
  const headers = [...tab.querySelectorAll(".lessons-header")];
  // On a tie, as among games whose kernel is gone, the one in the panel stays there.
  const order = (game) => rankOf(game) + (game.parentElement === tab ? 0.5 : 0);
  return headers.map((each) => each.closest(".lessons-game")).sort((a, b) => order(b) - order(a));
}

function setDocked(game, tab, isDocked) {
  if (isDocked === (game.parentElement === tab)) return;
  if (!game.home) {
    game.home = game.parentElement;
    // When Jupyter discards the game it asks this parent to remove it, wherever it then is.
    game.home.removeChild = (child) => child.remove();
  }
  (isDocked ? tab : game.home).append(game);
}

/** Put a tab's newest game in the panel, or else offer a button that opens it. */
function arrange(tab) {
  const state = tabs.get(tab);
  if (!tab.clientWidth) return; // Another tab is in front.
  const [game, ...older] = gamesIn(tab);
  const isWide = tab.clientWidth >= WIDE;
  const isNew = game && rankOf(game) > state.rank;
  state.rank = game ? rankOf(game) : 0;
  if (isNew && state.isWanted === false) state.isWanted = undefined;
  const isDocked = Boolean(game) && (state.isWanted ?? isWide);
  for (const each of older) setDocked(each, tab, false);
  if (game) setDocked(game, tab, isDocked);
  if (isNew) keepInView(game);
  tab.classList.toggle("lessons-beside", isDocked && isWide);
  tab.style.setProperty("--toolbar", `${tab.querySelector(".jp-Notebook").offsetTop}px`);
  tab.querySelector(":scope > .lessons-opener")?.remove();
  if (game && !isDocked && isLive(game)) {
    const opener = tab.appendChild(document.createElement("button"));
    opener.className = "lessons lessons-opener lessons-opens";
    opener.textContent = headerOf(game).dataset.opener;
  }
}

/** Scroll to the output of the cell that was just run. Shift+Enter has moved on to the next. */
function keepInView(output) {
  if (!output?.closest(".jp-Cell")?.matches(".jp-mod-active, :has(+ .jp-mod-active)")) return;
  const parts = [output, output.querySelector(".headline")]; // A tall card shows its verdict.
  const scroll = (part) => part?.scrollIntoView({ block: "nearest" });
  setTimeout(() => parts.forEach(scroll), 300); // After Jupyter's own scroll.
}

function open(tab) {
  tabs.get(tab).isWanted = tab.clientWidth < WIDE || undefined;
  arrange(tab);
  const [game] = gamesIn(tab);
  (game?.querySelector(".lessons-keys input") ?? game?.querySelector("input"))?.focus();
}

function leave(tab, closesPanel) {
  const state = tabs.get(tab);
  if (closesPanel) state.isWanted = tab.clientWidth < WIDE ? undefined : false;
  arrange(tab);
  (state.left?.isConnected ? state.left : tab.querySelector(".jp-Cell.jp-mod-active"))?.focus();
}

/** Follow a tab's size and focus, and give it the keys that lead to its game. */
function adopt(tab, model) {
  const state = { rank: 0 };
  const { signal } = kernelLife;
  tabs.set(tab, state);
  tab.dataset.lessons = model.get("token");
  const noteFocus = () => {
    const focused = document.activeElement;
    if (focused.closest(".jp-Cell") && !focused.closest(".jp-OutputArea")) state.left = focused;
  };
  // The focus is noted before it moves, since a click in an output first selects that cell.
  listen(tab, "pointerdown", noteFocus, signal);
  listen(tab, "focusin", ({ target }) => target.isContentEditable && noteFocus(), signal);
  listen(
    window,
    "keydown",
    (event) => {
      noteFocus();
      // A Chromebook has no F2.
      const isAltG = event.code === "KeyG" && event.altKey && !event.ctrlKey;
      if ((event.key !== "F2" && !isAltG) || !tab.contains(event.target)) return;
      open(tab);
      event.preventDefault();
      event.stopPropagation();
    },
    signal,
  );
  const opens = ({ target }) => target.closest(".lessons-opens") && setTimeout(open, 0, tab);
  listen(tab, "click", opens, signal);
  const resizing = new ResizeObserver(() => arrange(tab));
  resizing.observe(tab);
  model.on("change:rank", () => requestAnimationFrame(() => arrange(tab)));
  signal.addEventListener("abort", () => {
    resizing.disconnect();
    for (const each of tab.querySelectorAll(".lessons-game, .lessons-live")) {
      each.classList.add("jupyter-widgets-disconnected"); // Jupyter does so only on a restart.
    }
    arrange(tab);
  });
}

/** Hand a game's keys to ipyevents, and keep them from Jupyter's shortcuts. */
function onKey(game, event) {
  if (!game.contains(event.target) || !event.isTrusted) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && tabOf(game)) {
    event.stopPropagation();
    return leave(tabOf(game), tabOf(game).clientWidth < WIDE);
  }
  const inKeyField = event.target.matches(".lessons-keys input");
  if (!inKeyField && event.target.matches("input[type=text]")) return;
  const isCharacter = event.key?.length === 1;
  if (isCharacter || (/^(Arrow|Enter$)/.test(event.key) && !event.shiftKey))
    event.stopPropagation();
  const relay = game.querySelector(".lessons-key-relay");
  if (!relay || !isCharacter || (event.key === " " && !inKeyField)) return;
  event.preventDefault();
  if (event.repeat) return;
  // ipyevents hears every key on the page from mouseenter to mouseleave. Here, that is one key.
  relay.dispatchEvent(new MouseEvent("mouseenter"));
  relay.dispatchEvent(new KeyboardEvent("keydown", { key: event.key.toLowerCase() }));
  relay.dispatchEvent(new MouseEvent("mouseleave"));
}

function onClick(game, { target, pointerType }) {
  if (target.closest(".lessons-closes")) leave(tabOf(game), true);
  // After a click on the picture, the next key must go to the game. A touch would open a keyboard.
  const isOnAControl = target.closest("button, input, select, label");
  if (pointerType === "touch" || isOnAControl || `${getSelection()}`) return;
  (game.querySelector(".lessons-keys input") ?? game).focus({ preventScroll: true });
}

/** Tell the kernel whether the learner can see the pet, so that it never suffers out of sight. */
function watchSight(game, model, signal) {
  let isInView = false;
  const report = () => model.send({ game: rankOf(game), is_seen: isInView && !document.hidden });
  const observer = new IntersectionObserver((changes) => {
    isInView = changes.at(-1).isIntersecting;
    report();
  });
  observer.observe(game.querySelector(".pet-scene"));
  listen(document, "visibilitychange", report, signal);
  // A page that crashes or loses its network cannot say so. The kernel notices its silence.
  const beat = setInterval(() => {
    const picture = game.querySelector(".pet-moving, .pet-gone");
    if (picture && isLive(game)) report();
    picture?.classList.remove("pet-gone"); // Once is enough.
  }, 2000);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    clearInterval(beat);
  });
}

function setUpGame(game, model, signal) {
  // ipywidgets cannot set these attributes, and a live region has to outlast its content.
  Object.assign(game, { tabIndex: -1, lang: game.querySelector("style[lang]")?.lang ?? "" });
  for (const line of game.querySelectorAll(".lessons-news")) line.role = "status";
  listen(window, "keydown", (event) => onKey(game, event), signal); // Before Jupyter's shortcuts.
  listen(game, "click", (event) => onClick(game, event));
  // A field sends what was typed when it loses the focus, and that must come before the click.
  listen(game, "mousedown", ({ target }) => {
    if (target.closest("svg")) game.querySelector(".widget-text input")?.blur();
  });
  if (game.querySelector(".pet-scene")) watchSight(game, model, signal);
}

// anywidget draws a view before it is on the page. This element tells us when it has arrived.
class Anchor extends HTMLElement {
  connectedCallback() {
    requestAnimationFrame(() => this.isConnected && this.onArrival());
  }
}
if (!customElements.get("lessons-anchor")) customElements.define("lessons-anchor", Anchor);

export default {
  initialize({ model }) {
    const context = model.widget_manager?.context;
    if (!context?.model.sharedModel) return;
    const session = context.sessionContext;
    session.kernelChanged.connect(() => kernelLife.abort());
    session.statusChanged.connect((_session, now) => GONE.includes(now) && kernelLife.abort());
    reportCells(model, context.model);
    markOldCards(model);
  },

  render({ model, el }) {
    const viewLife = new AbortController();
    const anchor = el.appendChild(document.createElement("lessons-anchor"));
    let tab;
    anchor.onArrival = () => {
      const game = el.closest(".lessons-game");
      tab = tabOf(el);
      if (tab && !tabs.has(tab)) adopt(tab, model);
      if (game) setUpGame(game, model, viewLife.signal);
      else keepInView(el.closest(".jp-OutputArea")?.querySelector(".lessons.card"));
      anchor.onArrival = () => tab && !kernelLife.signal.aborted && game && arrange(tab);
      anchor.onArrival();
    };
    return () => {
      viewLife.abort();
      if (tab && !kernelLife.signal.aborted) requestAnimationFrame(() => arrange(tab));
    };
  },
};
