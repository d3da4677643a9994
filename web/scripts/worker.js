// Starts the worker. A rejected promise would not reach the page, so a failure to start is reported as an error.
/* global wasm_bindgen */

importScripts('./rankline-worker.js');
wasm_bindgen({module_or_path: './rankline-worker_bg.wasm'}).catch(error => reportError(error));
