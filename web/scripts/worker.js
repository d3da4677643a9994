// Starts the worker.
/* global wasm_bindgen */

importScripts('./rankline-worker.js');

// A rejected promise would not reach the page, so a failure to start is reported as an error.
wasm_bindgen({module_or_path: './rankline-worker_bg.wasm'}).catch(error => reportError(error));
