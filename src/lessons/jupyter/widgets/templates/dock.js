// Moves a notebook's newest game out of its cell, into a panel beside the notebook.
//
// The panel is a part of the notebook's own tab, so it is hidden and closed with it. Where there is
// no such tab, as in VS Code, the game stays in its cell.

const WIDE = 900; // Pixels. In a narrower tab the panel covers the notebook, so it opens on request.
const wanted = new WeakMap(); // For each tab, whether the learner has opened or closed its panel.
const newest = new WeakMap(); // For each tab, the rank of its game at the last look.
const homes = new WeakMap(); // For each game, its place in its cell.
let cameFrom = null; // What had the focus before the game took it.

const tabOf = (node) => node.closest?.(".jp-NotebookPanel") ?? document.body;
const isLive = (game) => !game.matches(".jupyter-widgets-disconnected");
const headerOf = (game) => game.querySelector(".lessons-header");
const rankOf = (game) => (isLive(game) ? Number(headerOf(game).dataset.rank) : 0);

function gamesIn(tab) {
  const games = [...tab.querySelectorAll(".lessons-header")].map((each) =>
    each.closest(".lessons-game"),
  );
  // On a tie, as among games whose kernel is gone, the one in the panel stays there.
  const order = (game) => rankOf(game) + (game.parentElement === tab ? 0.5 : 0);
  return games.filter((game) => tabOf(game) === tab).sort((a, b) => order(b) - order(a));
}

function setDocked(game, tab, isDocked) {
  if (isDocked === (game.parentElement === tab)) return;
  if (!homes.has(game)) {
    homes.set(game, game.parentElement);
    // When Jupyter discards the game it asks this parent to remove it, wherever it then is.
    game.parentElement.removeChild = (child) => child.remove();
  }
  (isDocked ? tab : homes.get(game)).append(game);
}

function arrange(tab) {
  const [game, ...older] = gamesIn(tab);
  const isWide = tab.clientWidth >= WIDE;
  const isNew = game && rankOf(game) > (newest.get(tab) ?? 0);
  newest.set(tab, game ? rankOf(game) : 0);
  if (isNew && wanted.get(tab) === false) wanted.delete(tab);
  const isDocked = Boolean(game) && tab !== document.body && (wanted.get(tab) ?? isWide);
  for (const each of older) setDocked(each, tab, false);
  if (game) setDocked(game, tab, isDocked);
  // Shift+Enter moves on to the next cell, which would leave the top of the game out of view.
  const cell = game?.closest(".jp-Cell");
  if (isNew && cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)")) {
    setTimeout(() => game.scrollIntoView({ block: "nearest" }), 300);
  }
  if (tab === document.body) return;

  tab.classList.toggle("lessons-beside", isDocked && isWide);
  let opener = tab.querySelector(":scope > .lessons-opener");
  if (!game || isDocked || !isLive(game)) opener?.remove();
  else if (!opener) {
    opener = tab.appendChild(document.createElement("button"));
    opener.className = "lessons lessons-opener lessons-opens";
    opener.textContent = headerOf(game).dataset.opener;
  }
}

function update() {
  const tabs = document.querySelectorAll(".jp-NotebookPanel:not(.lm-mod-hidden)");
  for (const tab of [...tabs, document.body]) arrange(tab);
  // ipywidgets cannot set these attributes, and a live region has to outlast its content.
  for (const line of document.querySelectorAll(".lessons-news:not([role])")) line.role = "status";
  for (const style of document.querySelectorAll(".lessons-game:not([lang]) style[lang]")) {
    style.closest(".lessons-game").lang = style.lang;
  }
}

function open(tab) {
  const [game] = gamesIn(tab);
  if (!game) return;
  if (!game.contains(document.activeElement)) cameFrom = document.activeElement;
  wanted.set(tab, tab.clientWidth < WIDE || undefined);
  arrange(tab);
  game.scrollIntoView({ block: "nearest" });
  (game.querySelector(".lessons-keys input") ?? game.querySelector("input"))?.focus();
}

function leave(tab, closesPanel) {
  if (closesPanel) wanted.set(tab, tab.clientWidth < WIDE ? undefined : false);
  arrange(tab);
  const activeCell = tab.querySelector(".jp-Cell.jp-mod-active");
  (cameFrom?.closest(".jp-Cell") === activeCell ? cameFrom : activeCell)?.focus();
}

window.addEventListener(
  "click",
  ({ target }) => {
    if (target.closest?.(".lessons-opens")) setTimeout(open, 0, tabOf(target));
    if (target.closest?.(".lessons-closes")) leave(tabOf(target), true);
  },
  true,
);

window.addEventListener(
  "keydown",
  (event) => {
    const tab = tabOf(event.target);
    // A Chromebook has no F2.
    const isShortcut =
      event.key === "F2" || (event.code === "KeyG" && event.altKey && !event.ctrlKey);
    if (isShortcut && gamesIn(tab).length) open(tab);
    else if (event.key === "Escape" && event.target.closest?.(".lessons-game")) {
      leave(tab, tab.clientWidth < WIDE);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// Each game's stylesheet announces it. The timer notices the rest, such as a resize or a restart.
document.addEventListener(
  "load",
  ({ target }) => {
    if (target.closest?.(".lessons-game")) requestAnimationFrame(update);
  },
  true,
);
setInterval(update, 250);
requestAnimationFrame(update);
