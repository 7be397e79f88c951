// Serves the site from a cache, so that it works offline. A new release fills a cache of its own,
// and takes over only once every tab of the old one has closed.

/* global RELEASE, FILES */

import { MODULE, downloadModule } from "../module.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
const prefix = `trap15 ${scope} `;
const cacheName = prefix + RELEASE;

worker.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  const fill = async () => {
    const cache = await caches.open(cacheName);
    await cache.addAll(requests);
    await cache.put(MODULE, await downloadModule("no-cache"));
  };
  event.waitUntil(fill());
});

worker.addEventListener("activate", (event) => {
  const takeOver = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
    await Promise.all(old.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(takeOver());
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = (origin + pathname).slice(scope.length) || "index.html";
  if (!(origin + pathname).startsWith(scope) || ![...FILES, MODULE].includes(file)) return;
  event.respondWith(caches.match(file, { cacheName }).then((cached) => cached ?? fetch(event.request)));
});
