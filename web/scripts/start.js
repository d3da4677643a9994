// Starts the page. This is no module, because browsers do not load those from file:, where it has something to say.

if (location.protocol === 'file:') {
  document.getElementById('waiting').hidden = true;
  document.getElementById('unserved').hidden = false;
} else {
  const wasm = fetch(new URL('rankline-web_bg.wasm', document.currentScript.src));
  import('./rankline-web.js')
    .then(page => page.default({module_or_path: wasm}))
    // There are no service workers on plain http, and all but offline use works without one.
    .then(() => navigator.serviceWorker?.register('service-worker.js').catch(console.warn));
}
