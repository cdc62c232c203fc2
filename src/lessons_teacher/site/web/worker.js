// The service worker's cache, which lets the site work offline.
//
// The build puts this in service-worker.js, before JupyterLite's own worker, which goes on serving
// `input()` and Python's files. The build also defines NEEDED and RARE, which give a hash for each
// file's path. A file is cached under its hash, so after a rebuild only what changed is fetched.

const SCOPE = new URL(self.registration.scope);
const COURSE_CACHE = `course at ${SCOPE.pathname}`;
const HASHES = new Map(Object.entries({ ...NEEDED, ...RARE }));
const fetching = new Map(); // So that a file is fetched once, though several may ask for it.

function addressOf(path) {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return new URL(`${encoded}?sha256=${encodeURIComponent(HASHES.get(path))}`, SCOPE).href;
}

/** Return a file's response from the cache, where it is put first if need be. */
async function respond(path) {
  const cache = await caches.open(COURSE_CACHE);
  const address = addressOf(path);
  const cached = await cache.match(address);
  if (cached) return cached;
  if (!fetching.has(path)) {
    fetching.set(
      path,
      store(cache, path).finally(() => fetching.delete(path)),
    );
  }
  await fetching.get(path);
  return cache.match(address);
}

/** Fetch a file into the cache. It fails if the host sends anything else, such as a login page. */
async function store(cache, path) {
  const address = addressOf(path);
  // Some hosts add to a page, so ours are known by their tag and not by their hash.
  const isOurPage = path in NEEDED && path.endsWith(".html");
  const integrity = isOurPage ? "" : `sha256-${HASHES.get(path)}`;
  const response = await fetch(address, { cache: "no-store", integrity });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  if (isOurPage && !(await response.clone().text()).includes('content="lessons site"')) {
    throw new Error(`${address}: not our page`);
  }
  // A copy, as some hosts redirect index.html, and a page may not be a redirected response.
  await cache.put(address, new Response(response.body, response));
}

/** Cache every needed file, a few at a time, so that the page's own requests do not wait long. */
async function fill() {
  const cache = await caches.open(COURSE_CACHE);
  const cached = new Set((await cache.keys()).map((request) => request.url));
  const missing = Object.keys(NEEDED).filter((path) => !cached.has(addressOf(path)));
  const fetchInTurn = async () => {
    while (missing.length) await respond(missing.pop());
  };
  await Promise.all([fetchInTurn(), fetchInTurn(), fetchInTurn()]);
}

async function dropOldFiles() {
  const cache = await caches.open(COURSE_CACHE);
  const current = new Set([...HASHES.keys()].map(addressOf));
  for (const request of await cache.keys()) {
    if (!current.has(request.url)) await cache.delete(request);
  }
}

// A rebuilt site takes over only once it is whole. On a first visit, the page asks for the filling.
self.addEventListener("install", (event) => {
  event.waitUntil(caches.has(COURSE_CACHE).then((isUpdate) => isUpdate && fill()));
});

self.addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));

self.addEventListener("message", (event) => {
  const reply = (isWhole) => () => event.ports[0].postMessage(isWhole);
  if (event.data === "claim") event.waitUntil(self.clients.claim());
  if (event.data === "fill") event.waitUntil(fill().then(reply(true), reply(false)));
});

self.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !address.startsWith(SCOPE.href)) return;
  const path = decodeURIComponent(address.slice(SCOPE.href.length));
  // If the disk is full, or the host alters a file, the site still works from the network.
  if (HASHES.has(path)) event.respondWith(respond(path).catch(() => fetch(event.request)));
});
