// ipywidgets cannot set these attributes, and a live region has to outlast its content.
const label = () => {
  const game = this.closest(".lessons-game");
  game?.setAttribute("lang", "{{ language() }}");
  game?.querySelectorAll(".lessons-news").forEach((line) => line.setAttribute("role", "status"));
};
label();
if (this.closest(".lessons-game")) {
  new MutationObserver(label).observe(this.closest(".lessons-game"), { childList: true });
}

if (!window.lessonsListening) {
  window.lessonsListening = true;

  // On the window and in the capture phase, so that it comes before Jupyter's shortcuts.
  window.addEventListener("keydown", (event) => {
    const game = event.target.closest?.(".lessons-game");
    const relay = game?.querySelector(".lessons-relay");
    if (!game || event.target === relay || event.ctrlKey || event.metaKey || event.altKey) return;
    const inKeyField = event.target.matches(".lessons-keys input");
    if (!inKeyField && event.target.matches("input[type=text]")) return;
    const isCharacter = event.key?.length === 1;
    const worksAControl = /^(Arrow|Enter$)/.test(event.key) && !event.shiftKey;
    if (!isCharacter && !worksAControl) return;
    event.stopPropagation();
    if (!relay || !isCharacter || (event.key === " " && !inKeyField)) return;
    event.preventDefault();
    if (event.repeat) return;
    // ipyevents hears every key on the page from mouseenter to mouseleave. Here, that is one key.
    relay.dispatchEvent(new MouseEvent("mouseenter"));
    relay.dispatchEvent(new KeyboardEvent("keydown", { key: event.key.toLowerCase() }));
    relay.dispatchEvent(new MouseEvent("mouseleave"));
  }, true);

  // A field sends what was typed when it loses the focus, and that must come before the click.
  window.addEventListener("mousedown", (event) => {
    const game = event.target.closest?.(".lessons-game svg")?.closest(".lessons-game");
    if (document.activeElement.matches(".widget-text input") && game) document.activeElement.blur();
  }, true);

  // What a button opens is brought into view, once the kernel has sent it.
  window.addEventListener("click", (event) => {
    const opener = event.target.closest?.(".lessons-reveals > button")?.parentElement;
    if (!opener) return;
    const watcher = new ResizeObserver(() => opener.scrollIntoView({ block: "nearest" }));
    watcher.observe(opener);
    setTimeout(() => watcher.disconnect(), 4000);
  }, true);

  // After a click on the picture, the next key must go to the game and not to the notebook.
  window.addEventListener("click", (event) => {
    if (event.pointerType === "touch") return;  // It would bring up a keyboard.
    if (event.target.closest?.("button, input, select, label") || `${getSelection()}`) return;
    const field = event.target.closest?.(".lessons-game")?.querySelector(".lessons-keys input");
    field?.focus({ preventScroll: true });
  }, true);
}
