// Keeping the marker's work in the browser, and joining it to a page that was made again.

// Chromium drops all of a page's writes in silence if localStorage is opened before the browser has
// registered the page. IndexedDB replies only after that, whatever its reply is.
const storageIsReady = async () => indexedDB.databases();

function load() {
  let stored = null;
  try {
    stored = JSON.parse(localStorage.getItem(setup.store));
  } catch {
    // `keep` tells the marker if this browser stores nothing.
  }
  state = { marks: {}, lists: {}, hideNames: true, savedAt: 0, changedAt: 0, draft: "", ...stored };
  for (const [name, question] of Object.entries(setup.questions)) {
    const lists = (state.lists[name] ??= { items: [], comments: [] });
    lists.items = mergedRubric(question.rubric, lists.items);
  }
  for (const answer of answers) answer.start = startingMark(answer);
  // Work stored without `sent` has the time of each mark instead.
  state.sent ??= Object.fromEntries(
    answers.filter((answer) => ownMark(answer)?.at <= state.savedAt && pointsOf(answer) !== null).map((answer) => [keyOf(answer), ownMark(answer).base]),
  );
  answers.filter(hasGradebookMoved).forEach(reconcile);
  const used = new Set(answers.flatMap((answer) => [...markOf(answer).items, ...answer.start.items]));
  for (const lists of Object.values(state.lists)) {
    lists.items = lists.items.filter((item) => !item.retired || used.has(item.id));
  }
}

const hasGradebookMoved = (answer) => ownMark(answer) && ownMark(answer).base !== inGradebook(answer);

// A mark is forgotten once the gradebook has it. One that the gradebook disagrees with stays.
function reconcile(answer) {
  const { base, comments } = ownMark(answer), [givenBefore] = JSON.parse(base);
  if (answer.given && pointsOf(answer) === null && !givenBefore && !state.sent[keyOf(answer)]) {
    // The marker never gave it points, so this is no wish to clear it.
    change(answer, { ...answer.start, comments: [...new Set([...answer.start.comments, ...comments])] });
  }
  const isTakenIn = answer.given ? !differsFromGradebook(answer) : pointsOf(answer) === null && !comments.length;
  if (isTakenIn) forget(answer);
}

function forget(answer) {
  delete state.marks[keyOf(answer)];
  delete state.sent[keyOf(answer)];
}

// `from` is an item's points in the rubric. The marker's own points and words for it stay.
function mergedRubric(rubric, known) {
  const current = rubric.map(({ text, points }) => {
    const own = known.find((item) => item.id === text), isReweighted = own?.from !== undefined && own.points !== own.from;
    return { id: text, text: own?.text ?? text, points: isReweighted ? own.points : points, from: points, retired: false };
  });
  const others = known.filter((item) => !rubric.some(({ text }) => text === item.id));
  return [...current, ...others.map((item) => ({ ...item, retired: item.from !== undefined || item.retired }))];
}

// Return the gradebook's mark, adding its items and comments to the lists.
function startingMark(answer) {
  const { items, comments } = listsOf(answer);
  const idIn = (list, entry) => {
    const known = list.find((each) => each.text === entry.text) ?? list.find((each) => each.id === entry.text);
    if (!known) list.push({ id: entry.text, ...entry });
    return known ? known.id : entry.text;
  };
  return {
    items: (answer.given?.items ?? []).map((item) => idIn(items, { ...item, retired: true })),
    typed: answer.given?.typed ? answer.given.points : null,
    comments: paragraphs(answer.comment).map((text) => idIn(comments, { text })),
  };
}

// Return whether the browser stored the work.
function keep() {
  try {
    localStorage.setItem(setup.store, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}
