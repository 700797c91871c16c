// Opens the page with no signal, and takes photos from Android's share menu. The server adds SHELL and VERSION.

const OUTBOX = "outbox"; // see outbox.js
const SLOW_MS = 4000;

addEventListener("install", (event) =>
  event.waitUntil(
    caches
      .open(VERSION)
      .then((cache) => cache.addAll(SHELL))
      .then(() => skipWaiting()),
  ),
);

addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver() {
  for (const name of await caches.keys()) if (![VERSION, OUTBOX].includes(name)) await caches.delete(name);
  await clients.claim();
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, search } = new URL(request.url);
  if (request.method === "POST" && pathname === "/share") event.respondWith(keepShared(request));
  else if (request.method === "GET" && !search && SHELL.includes(pathname)) event.respondWith(freshOrKept(request));
});

async function freshOrKept(request) {
  const kept = await caches.match(request, { cacheName: VERSION, ignoreVary: true });
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, SLOW_MS, null));
  const fresh = await Promise.race([fetch(request).catch(() => null), late]);
  return fresh && fresh.status < 500 ? fresh : kept;
}

async function keepShared(request) {
  const outbox = await caches.open(OUTBOX);
  for (const file of (await request.formData()).getAll("photos"))
    await outbox.put(`/outbox?${new URLSearchParams({ key: crypto.randomUUID(), name: file.name })}`, new Response(file));
  return Response.redirect("/", 303);
}
