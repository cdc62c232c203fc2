// Reads and writes a pupil's files. Each pupil has an IndexedDB database in JupyterLite's format.
//
// A file is JupyterLite's record (`path`, `format`, `content`, `last_modified`), to which we add:
//   handout     the sources of the handout that it began as, or null if they are not known
//   toldOf      the sources of the newer edition of which the pupil has been told
//   downloaded  its sources when it was last downloaded
//   cell        the number of the cell that the pupil was in
//   versionOf   for a version that was put aside, the path of the notebook that it belongs to

import { parse, sourcesOf } from "./notebooks.js";

const connections = new Map(); // By database. They stay open for the sake of `putAtOnce`.

async function connect(database) {
  if (connections.has(database)) return connections.get(database);
  const opening = indexedDB.open(database);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const connection = await result(opening);
  // JupyterLite adds stores of its own, and has to wait until every connection is closed.
  connection.onversionchange = connection.onclose = () => {
    connection.close();
    connections.delete(database);
  };
  connections.set(database, connection);
  return connection;
}

/** Call `action(files)` in one transaction, so that all its changes are made or none is. */
export async function withFiles(database, action) {
  const connection = await connect(database);
  const transaction = begin(database, connection);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const store = transaction.objectStore("files");
  const get = async (path) => complete(await result(store.get(path)), transaction);
  const acting = action({
    get,
    all: async () => Promise.all((await result(store.getAllKeys())).map(get)),
    count: () => result(store.count()),
    put: (file) => store.put(file, file.path),
    delete: (path) => store.delete(path),
  });
  acting.catch(() => transaction.abort());
  return (await Promise.all([acting, committed]))[0];
}

/** Store a file with no waiting, as a closing page must. Return whether the browser took it. */
export function putAtOnce(database, file) {
  try {
    const transaction = connections.get(database).transaction("files", "readwrite");
    transaction.objectStore("files").put(file, file.path);
    transaction.commit();
    return true;
  } catch {
    return false;
  }
}

export const allFiles = (database) => withFiles(database, (files) => files.all());

export const deleteFiles = (database) => result(indexedDB.deleteDatabase(database));

export const isNotebook = (file) => file?.type === "notebook" && Array.isArray(file.content?.cells);

/** Return a file's contents as they would be on a disk. */
export function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

/** Bring a notebook that JupyterLite stored, as it did in the first release, into our form. */
async function complete(file, transaction) {
  if (file?.type !== "notebook" || "handout" in file) return file;
  const content = parse(new TextDecoder().decode(bytesOf(file)));
  if (!content) return file;
  // JupyterLite makes a checkpoint on opening a notebook. Only one from the site has this type.
  const hasCheckpoints = transaction.objectStoreNames.contains("checkpoints");
  const copies =
    hasCheckpoints && (await result(transaction.objectStore("checkpoints").get(file.path)));
  const handout =
    copies?.[0]?.mimetype === "application/json" ? sourcesOf(copies[0].content) : null;
  return { ...file, format: "json", content, handout };
}

function begin(database, connection) {
  try {
    return connection.transaction(connection.objectStoreNames, "readwrite");
  } catch (error) {
    connections.delete(database); // Browsers can drop a connection without saying so.
    throw error;
  }
}

function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
