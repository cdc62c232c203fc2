// Lets only one tab at a time have a pupil's notebook open.

const MOMENT = 1000; // Milliseconds for a page that is being reloaded to let go.
const PATIENCE = 5000; // A tab that does not answer in this time is frozen.

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Wait until no other tab has the notebook with this name, and keep it until this page is left.
 *
 * If another tab has it, `askToMove()` must resolve once the pupil wants it here. When another tab
 * wants it, `leave(isTooLate)` is called. Too late means that the other tab already has it.
 */
export async function claim(name, askToMove, leave) {
  const channel = new BroadcastChannel(name);
  if (navigator.locks) {
    const held = Promise.withResolvers();
    const hold = () => {
      held.resolve(true);
      return new Promise((release) => addEventListener("pagehide", release));
    };
    const request = (options) =>
      navigator.locks.request(name, options, hold).catch(() => leave(true));
    const isHeldBefore = (other) => Promise.race([held.promise, other.then(() => false)]);
    request({});
    if (!(await isHeldBefore(pause(MOMENT))) && !(await isHeldBefore(askToMove()))) {
      channel.postMessage("leave");
      if (!(await isHeldBefore(pause(PATIENCE)))) request({ steal: true });
      await held.promise;
    }
  } else {
    // Without HTTPS there are no locks, so the newest tab takes the notebook without asking.
    channel.postMessage("leave");
    await pause(MOMENT);
  }
  channel.onmessage = () => leave(false);
}
