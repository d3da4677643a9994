// Starts the worker.
/* global completeCore, wasm_bindgen */

importScripts('./parts.js', './rankline-worker.js');

// The waits are sought once the first picture is there. Soon after, work on the trace needs the network no more.
const loadAhead = completeCore(location.href, {
  onLoad: part => part === 'worker-waits' && setTimeout(loadAhead, 1000, 'worker-rest'),
});

// A rejected promise would not reach the page, so a failure to start is reported as an error.
wasm_bindgen({module_or_path: './rankline-worker_bg.wasm'}).catch(error => reportError(error));
