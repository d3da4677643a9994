// For the page and for the worker: completes a core that scripts/split-wasm has cut. In place of each entry to a part,
// the core imports a function from here, which fetches that part and passes the call on.
/* exported completeCore */

/** Call it before the core is started, which then waits for the part `first`. Returns a way to load a part ahead. */
function completeCore(folder, {first, onLoad, onMissing}) {
  const {instantiate} = WebAssembly, lacking = new Set();
  const address = part => new URL(`${part}.wasm`, folder);
  let core;

  // A call into wasm cannot wait for a promise, and without one a page is given bytes only as text.
  function fetchNow(part) {
    const request = new XMLHttpRequest();
    try {
      request.open('GET', address(part), false);
      request.overrideMimeType('text/plain; charset=x-user-defined');
      request.send();
    } catch {
      // The status is then 0.
    }
    if (request.status === 200) {
      const text = request.response;
      return new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
    }
    const error = new Error('Part of Rankline could not be fetched. Check the network, and reload the page');
    onMissing?.(error);
    throw error;
  }

  // A part puts its entries into the first table that it imports.
  function load(part) {
    let entries;
    const give = (_, name) => {
      if (core[name] instanceof WebAssembly.Table) entries ??= core[name];
      return core[name];
    };
    new WebAssembly.Instance(new WebAssembly.Module(fetchNow(part)), {primary: new Proxy({}, {get: give})});
    lacking.delete(part);
    onLoad?.(part);
    return entries;
  }

  function entriesTo(part) {
    lacking.add(part);
    return new Proxy({}, {get: (_, slot) => (...values) => load(part).get(Number(slot))(...values)});
  }

  async function take(part, request) {
    const response = await request?.catch(() => null);
    if (!response?.ok) return;
    await instantiate(await response.arrayBuffer(), {primary: core});
    lacking.delete(part);
  }

  const loadAhead = part => lacking.has(part) && take(part, fetch(address(part)));
  // Not every browser lets the service worker answer a request that waits, so what it keeps is taken at the start.
  const takeKept = () => Promise.all([...lacking].map(part => take(part, globalThis.caches?.match(address(part), {ignoreVary: true}))));

  // wasm-bindgen's script takes no further imports.
  for (const way of ['instantiate', 'instantiateStreaming']) {
    const plain = WebAssembly[way];
    WebAssembly[way] = async (source, imports) => {
      const made = await plain(source, new Proxy(imports, {get: (_, name) => imports[name] ?? entriesTo(name)}));
      core = made.instance.exports;
      await takeKept();
      await loadAhead(first);
      return made;
    };
  }

  return loadAhead;
}
