// Starts the service worker (worker.js), and moves the page on to a rebuilt site.

import { ROOT } from "./page.js";

// JupyterLite registers this same address, so it never replaces our worker.
const WORKER = new URL("service-worker.js?enableCache=false", ROOT).href;
const CHECK_TIME = 3000; // Milliseconds to wait for a slow host to say whether there is news.
const UPDATE_TIME = 20_000; // After this, the new site is left for the next visit.

const within = (milliseconds, promise) =>
  Promise.race([promise, new Promise((resolve) => setTimeout(resolve, milliseconds))]);

/** Wait until the newest worker serves this page. If the page itself is older, reload it. */
export async function useNewestSite() {
  const { serviceWorker } = navigator;
  if (!serviceWorker) return; // It needs HTTPS.
  // JupyterLite would unregister every worker that this lists, and so other courses' too.
  serviceWorker.getRegistrations = async () => [];
  const before = serviceWorker.controller;
  const changed = new Promise((resolve) =>
    serviceWorker.addEventListener("controllerchange", resolve),
  );
  try {
    if (before?.scriptURL !== WORKER) {
      const registration = await serviceWorker.register(WORKER);
      registration.active?.postMessage("claim"); // A forced reload goes around the worker.
      await within(UPDATE_TIME, changed);
      return;
    }
    const registration = await serviceWorker.getRegistration();
    await within(CHECK_TIME, registration.update());
    const next = registration.installing ?? registration.waiting;
    if (next) await within(UPDATE_TIME, Promise.race([changed, failureOf(next)]));
  } catch {
    return; // There is no network, or the browser forbids workers.
  }
  if (serviceWorker.controller !== before) {
    location.reload();
    await new Promise(() => {});
  }
}

function failureOf(worker) {
  return new Promise((resolve) => {
    worker.onstatechange = () => worker.state === "redundant" && resolve();
  });
}

/** Have the worker fetch all that the course needs. Resolve to whether it now works offline. */
export function fillCache() {
  const { port1, port2 } = new MessageChannel();
  navigator.serviceWorker?.controller?.postMessage("fill", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = (event) => resolve(event.data);
  });
}
