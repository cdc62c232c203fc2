// Tells the kernel whether the learner can see the pet, so that it never suffers out of sight.

const watched = new Map(); // For each relay on the page: whether its game was last in view.

function report(relay) {
  window.lessonsSend(relay, watched.get(relay) && !document.hidden ? "Seen" : "Hidden");
}

function watch(relay) {
  watched.set(relay, false);
  new IntersectionObserver((changes) => {
    watched.set(relay, changes.at(-1).isIntersecting);
    report(relay);
  }).observe(relay.parentElement);
}

function look() {
  for (const relay of watched.keys()) if (!relay.isConnected) watched.delete(relay);
  for (const relay of document.querySelectorAll(".lessons-sight-relay")) {
    const picture = relay.closest(".lessons-game").querySelector(".pet-moving, .pet-gone");
    if (!watched.has(relay)) watch(relay);
    // A page that crashes or loses its network cannot say so. The kernel notices its silence.
    else if (picture) report(relay);
    picture?.classList.remove("pet-gone"); // Once is enough.
  }
}

document.addEventListener("visibilitychange", () => [...watched.keys()].forEach(report));
document.addEventListener(
  "load",
  ({ target }) => {
    if (target.closest?.(".lessons-game")) requestAnimationFrame(look);
  },
  true,
);
setInterval(look, 2000);
requestAnimationFrame(look);
