// Hands the keys that are pressed in a game to the kernel, and keeps them from Jupyter.

// ipyevents hears every key on the page from mouseenter to mouseleave. Here, that is one key.
window.lessonsSend = (relay, key) => {
  relay.dispatchEvent(new MouseEvent("mouseenter"));
  relay.dispatchEvent(new KeyboardEvent("keydown", { key }));
  relay.dispatchEvent(new MouseEvent("mouseleave"));
};

// On the window and in the capture phase, so that it comes before Jupyter's shortcuts.
window.addEventListener(
  "keydown",
  (event) => {
    const game = event.target.closest?.(".lessons-game");
    if (!game || !event.isTrusted || event.ctrlKey || event.metaKey || event.altKey) return;
    const inKeyField = event.target.matches(".lessons-keys input");
    if (!inKeyField && event.target.matches("input[type=text]")) return;
    const isCharacter = event.key?.length === 1;
    const worksAControl = /^(Arrow|Enter$)/.test(event.key) && !event.shiftKey;
    if (!isCharacter && !worksAControl) return;
    event.stopPropagation();
    const relay = game.querySelector(".lessons-key-relay");
    if (!relay || !isCharacter || (event.key === " " && !inKeyField)) return;
    event.preventDefault();
    if (!event.repeat) window.lessonsSend(relay, event.key.toLowerCase());
  },
  true,
);

// A field sends what was typed when it loses the focus, and that must come before the click.
window.addEventListener(
  "mousedown",
  (event) => {
    const game = event.target.closest?.(".lessons-game svg")?.closest(".lessons-game");
    if (document.activeElement.matches(".widget-text input") && game) document.activeElement.blur();
  },
  true,
);

// After a click on the picture, the next key must go to the game and not to the notebook.
window.addEventListener(
  "click",
  (event) => {
    if (event.pointerType === "touch") return; // It would bring up a keyboard.
    if (event.target.closest?.("button, input, select, label") || `${getSelection()}`) return;
    const field = event.target.closest?.(".lessons-game")?.querySelector(".lessons-keys input");
    field?.focus({ preventScroll: true });
  },
  true,
);
