// The page's side of the worker: starting it on first use, and one request at a time.

export class Stopped extends Error {}

const CRASHED =
  "Python crashed, perhaps in a very deep recursion or for lack of memory. " +
  "Your work is kept, and Python starts again at the next run.";
const FROM_DISK =
  "A browser does not start Python in a page that was opened as a file. Put the folder on a web " +
  "host, or run `python -m http.server` in it and open the address that it shows.";

export class Kernel {
  #addresses;
  #worker = null;
  #queue = Promise.resolve();
  #running = null;

  constructor(addresses) {
    this.#addresses = addresses;
  }

  // `given` is called when the request's turn comes. `listener` hears of each event, and
  // `signal` takes the request back, ending Python if it has begun.
  ask(name, given, listener = () => {}, signal = undefined) {
    const stopped = new Promise((_, reject) => signal?.addEventListener("abort", () => reject(new Stopped())));
    const turn = this.#queue.then(async () => {
      if (signal?.aborted) return undefined;
      try {
        if (!this.#worker) await Promise.race([this.#start(listener), stopped]);
        listener({ begun: true });
        return await Promise.race([this.#send(name, given(), listener, () => CRASHED), stopped]);
      } catch (error) {
        this.#worker?.terminate();
        this.#worker = null;
        throw error;
      }
    });
    this.#queue = turn.catch(() => {});
    return Promise.race([turn, stopped]);
  }

  #start(listener) {
    if (location.protocol === "file:") throw new Error(FROM_DISK);
    listener({ loaded: 0 });
    const worker = (this.#worker = new Worker(this.#addresses.worker, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#running(data);
    worker.onerror = (event) => worker === this.#worker && this.#running({ failure: event.message ?? "its script is missing" });
    const advice = "Check your connection, or reload the page if the site has changed. Your work is kept.";
    return this.#send("start", this.#addresses, listener, (why) => `Python could not start: ${why}. ${advice}`);
  }

  #send(name, given, listener, explain) {
    return new Promise((resolve, reject) => {
      this.#running = (event) => {
        if ("failure" in event) reject(new Error(explain(event.failure)));
        else if ("reply" in event) resolve(event.reply);
        else listener(event);
      };
      this.#worker.postMessage([name, given]);
    });
  }
}
