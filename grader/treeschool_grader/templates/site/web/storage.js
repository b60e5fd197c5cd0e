// The reader's work, in the browser's storage. Each box has a record of its own, so that two tabs
// never write over each other's boxes:
//
//   treeschool.1/<lab>/<key>  {text, ticks: {exercise: version of its checks}, earlier: [text, ...]}
//
// Readers keep work under these names from one edition to the next. Do not change them.

const PREFIX = "treeschool.1/";
const MOST_EARLIER = 10;

// What the browser refused to store. It lasts until the page closes.
const unsaved = new Map();
const watchers = [];
let isRefused = false;

// Chromium drops a page's writes in silence if localStorage is opened before the browser has
// registered the page. IndexedDB replies only after that, whatever its reply is.
export async function openStorage() {
  try {
    await indexedDB.databases();
  } catch {
    // The trial below tells whether anything can be stored.
  }
  isRefused = !tryTo(() => {
    localStorage.setItem(PREFIX, "");
    localStorage.removeItem(PREFIX);
  });
  // A tab that was asleep has missed events.
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, tell);
}

function tryTo(action) {
  try {
    return action() ?? true;
  } catch {
    return false;
  }
}

const tell = () => watchers.forEach((watcher) => watcher());
export const watch = (watcher) => (watchers.push(watcher), watcher());
export const cannotStore = () => isRefused || unsaved.size > 0;
export const hasUnsaved = () => unsaved.size > 0;

export function read(lab, key) {
  const name = `${PREFIX}${lab}/${key}`;
  const stored = unsaved.get(name) ?? tryTo(() => JSON.parse(localStorage.getItem(name)));
  return { text: null, ticks: {}, earlier: [], ...(typeof stored === "object" ? stored : {}) };
}

export function write(lab, key, record) {
  const name = `${PREFIX}${lab}/${key}`;
  if (tryTo(() => localStorage.setItem(name, JSON.stringify(record)))) unsaved.delete(name);
  else unsaved.set(name, record);
  tell();
}

export const withEarlier = (record, text) => ({
  ...record,
  earlier: [text, ...record.earlier.filter((each) => each !== text)].slice(0, MOST_EARLIER),
});

// Return the lab and the key of every record.
export function listed() {
  const names = new Set([...(tryTo(() => Object.keys(localStorage)) || []), ...unsaved.keys()]);
  return [...names].flatMap((name) => {
    const found = name.startsWith(PREFIX) && /^([^/]+)\/(.+)$/s.exec(name.slice(PREFIX.length));
    return found ? [[found[1], found[2]]] : [];
  });
}

// Return how many of a lab's exercises, each given as [key, name, version], have their tick.
export const countTicks = (lab, exercises) =>
  exercises.filter(([key, name, version]) => read(lab, key).ticks[name] === version).length;
