// Starting Pyodide with NumPy and the toolkit, and asking it about a lab. Node runs this too.

const SIGVTALRM = 26;
const TICK_MS = 20;

// The toolkit's timer needs a signal now and then, and a browser has no thread to send one.
// Python reads this buffer often, so a getter can stand in for memory that a thread would set.
function ticker() {
  let next = 0;
  return {
    get 0() {
      const now = performance.now();
      if (now < next) return 0;
      next = now + TICK_MS;
      return SIGVTALRM;
    },
    set 0(_) {},
  };
}

// `libraries` are promises of zip files. The result opens a lab, given that lab's zip file.
export async function startPython(loadPyodide, options, libraries, onPrint) {
  const pyodide = await loadPyodide({ ...options, env: { HOME: "/home/reader" } });
  const decoder = new TextDecoder();
  pyodide.setStdin({ error: true });
  pyodide.setStdout({
    write(bytes) {
      onPrint(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const library of libraries) pyodide.unpackArchive(await library, "zip", { extractDir });
  const { Page } = pyodide.pyimport("treeschool.page.requests");
  pyodide.setInterruptBuffer(ticker());

  let opened = 0;
  return (archive) => {
    const folder = `/home/reader/${++opened}`;
    pyodide.unpackArchive(archive, "zip", { extractDir: folder });
    pyodide.FS.chdir(folder);
    pyodide.pyimport("importlib").invalidate_caches();
    const page = Page();
    return (name, given) => JSON.parse(page.reply(JSON.stringify([name, given])));
  };
}
