// The worker in which Python runs, so that the page stays alive and can end it.

import { startPython } from "./python.js";

let ask;

// Pyodide fetches its own files, so counting inside `fetch` is the way to see them all arrive.
function countDownloads(total) {
  const plainFetch = self.fetch.bind(self);
  let received = 0;
  self.fetch = async (address, options) => {
    const response = await plainFetch(address, options).catch(() => null);
    if (!response?.ok) {
      // Pyodide itself would wait for ever.
      postMessage({ failure: `${new URL(address).pathname} could not be downloaded` });
      return new Promise(() => {});
    }
    const counter = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        postMessage({ loaded: Math.min(received / total, 1) });
        stream.enqueue(chunk);
      },
    });
    // Not every host knows the type that WebAssembly must have.
    const type = String(address).endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": type } });
  };
}

async function start({ runtime, lab, bytes }) {
  countDownloads(bytes);
  const download = async (address) => (await fetch(address)).arrayBuffer();
  const [libraries, labFiles] = [`${runtime}libraries.zip`, lab].map(download);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${runtime}pyodide.js`),
    import(`${runtime}pyodide.asm.js`),
  ]);
  const options = { indexURL: runtime, createPyodideModule };
  const open = await startPython(loadPyodide, options, libraries, (printed) => postMessage({ printed }));
  ask = open(await labFiles);
}

const fail = (error) => postMessage({ failure: String(error?.message ?? error).trim().split("\n").pop() });
self.onunhandledrejection = (event) => fail(event.reason);
self.onmessage = async ({ data: [name, given] }) => {
  try {
    postMessage({ reply: name === "start" ? await start(given) : ask(name, given) });
  } catch (error) {
    fail(error);
  }
};
