// A service worker that keeps a copy of the site, so that it opens without the network.
declare const SITE_FILES: string[];
declare const SITE_HASH: string;

interface Lasting extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface Fetching extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

// One host may have several copies of the site.
const PREFIX = `sconce ${location.pathname} `;
const CACHE = PREFIX + SITE_HASH;

async function dropOlderCopies(): Promise<void> {
  const older = (await caches.keys()).filter((it) => it.startsWith(PREFIX) && it !== CACHE);
  await Promise.all(older.map((it) => caches.delete(it)));
}

/** The network goes first, so that a visitor never gets an old build while there is a new one. */
async function answer(request: Request): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    const copy = await caches.match(request, { cacheName: CACHE, ignoreSearch: true });
    return copy ?? Response.error();
  }
}

addEventListener("install", (event) =>
  (event as Lasting).waitUntil(caches.open(CACHE).then((cache) => cache.addAll(SITE_FILES))),
);
addEventListener("activate", (event) => (event as Lasting).waitUntil(dropOlderCopies()));
addEventListener("fetch", (event) =>
  (event as Fetching).respondWith(answer((event as Fetching).request)),
);

export {};
