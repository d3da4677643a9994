// Starts the page. This is no module, because browsers do not load those from file:, where it has something to say.

// The page has been stopped in mid-call, and cannot go on.
function giveUp(message) {
  const words = Object.assign(document.createElement('p'), {role: 'alert', className: 'screen', textContent: message});
  document.body.replaceChildren(words);
  document.body.dataset.state = 'failed';
}

for (const kind of ['error', 'unhandledrejection']) {
  addEventListener(kind, ({error, reason}) => {
    if ((error ?? reason) instanceof WebAssembly.RuntimeError) giveUp('Rankline has stopped at a fault of its own. Reload the page.');
  });
}

// The folder that holds this page, quoted for the shell of the system that it lies on.
function quotedFolder() {
  const folder = decodeURIComponent(new URL('.', location).pathname).slice(0, -1);
  const isOnWindows = /^\/[a-z]:/i.test(folder);
  return isOnWindows ? `"${folder.slice(1)}"` : `'${folder.replaceAll("'", "'\\''")}'`;
}

if (location.protocol === 'file:') {
  document.getElementById('serve').append(quotedFolder());
  document.getElementById('waiting').hidden = true;
  document.getElementById('unserved').hidden = false;
} else {
  const folder = document.currentScript.src;
  const wasm = fetch(new URL('rankline-web_bg.wasm', folder));
  import('./rankline-web.js')
    .then(page => page.default({module_or_path: wasm}))
    // There are no service workers on plain http, and all but offline use works without one.
    // A page with a server behind it has no offline use, and must not leave a worker on a port that others may get.
    .then(() => document.getElementById('server') ?? navigator.serviceWorker?.register('service-worker.js').catch(console.warn));
}
