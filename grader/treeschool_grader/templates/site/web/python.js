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

// `libraries` is the promise of a zip file. The result opens a lab, given that lab's zip file, and
// returns a function that makes requests of it.
export async function startPython(loadPyodide, options, libraries, onPrint) {
  const pyodide = await loadPyodide(options);
  const decoder = new TextDecoder();
  pyodide.setStdin({ error: true });
  pyodide.setStdout({
    write(bytes) {
      onPrint(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await libraries, "zip", { extractDir });
  const { Page } = pyodide.pyimport("treeschool.page.requests");
  pyodide.setInterruptBuffer(ticker());

  let opened = 0;
  return (lab) => {
    const folder = `/labs/${++opened}`;
    pyodide.unpackArchive(lab, "zip", { extractDir: folder });
    pyodide.FS.chdir(folder);
    const page = Page();
    return (name, given) => JSON.parse(page.reply(JSON.stringify([name, given])));
  };
}
