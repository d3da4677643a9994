// Keeps one whole deployment for offline use. It touches no request but those for the site's own files.

// scripts/seal-site fills these two in.
const APP = '';
const FILES = [];

const PAGE = new URL('./', location).href;
// Several copies of the site may share a host, and with it the names of caches.
const PREFIX = `rankline ${PAGE} `;
const CACHE = PREFIX + APP;
const PATIENCE_MS = 3000;

async function install() {
  const page = await fetch(PAGE, {cache: 'no-store'});
  if (!(await page.clone().text()).includes(APP)) throw new Error('The site is being updated.');
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put(PAGE, page);
  await skipWaiting();
}

// The deployment before this one stays, because a tab that is still open starts a new worker for each trace.
async function activate() {
  const others = (await caches.keys()).filter(name => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map(name => caches.delete(name)));
  await clients.claim();
}

// The server's page if it answers, so that an update shows at once. Each page names the folder of its own code.
async function page(request) {
  const fresh = fetch(request, {cache: 'no-store'});
  const late = new Promise(resolve => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => null), late]);
  return response?.status < 500 ? response : await caches.match(PAGE, {cacheName: CACHE}) ?? fresh;
}

addEventListener('install', event => event.waitUntil(install()));
addEventListener('activate', event => event.waitUntil(activate()));
addEventListener('fetch', event => {
  const {request} = event;
  if (request.method !== 'GET' || !request.url.startsWith(PAGE)) return;
  const path = request.url.slice(PAGE.length).split(/[?#]/)[0];
  if (path === '' || path === 'index.html') {
    event.respondWith(page(request));
  } else if (FILES.includes(`./${path}`) || /^app-\d+\//.test(path)) {
    event.respondWith(caches.match(request, {ignoreVary: true}).then(kept => kept ?? fetch(request)));
  }
});
