// A marker's work: the marks, where they are kept, and the sheet that they are saved as.

const setup = JSON.parse(document.getElementById("setup").textContent);
const answers = [...document.querySelectorAll("script.answer")].map((node) => JSON.parse(node.textContent));

// `marks` holds only what was changed here. `lists` holds each question's rubric items and comments.
let state;

const rounded = (number) => Math.round(number * 1e4) / 1e4;
const keyOf = (answer) => JSON.stringify([answer.question, answer.student, answer.version]);
const worthOf = (answer) => setup.questions[answer.question].points;
const listsOf = (answer) => state.lists[answer.question];
const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => part.trim()).filter(Boolean);
const inGradebook = (answer) => JSON.stringify([answer.given, answer.comment]);
const newId = () => `${Date.now()}-${Math.random()}`;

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
  for (const answer of answers) {
    answer.start = startingMark(answer);
    const mark = state.marks[keyOf(answer)];
    // The gradebook has moved on since this mark was sent, so it has the last word.
    if (mark && mark.base !== inGradebook(answer) && mark.at <= state.savedAt) delete state.marks[keyOf(answer)];
  }
  const used = new Set(answers.flatMap((answer) => markOf(answer).items));
  for (const lists of Object.values(state.lists)) {
    lists.items = lists.items.filter((item) => !item.retired || used.has(item.id));
  }
}

// The marker's changes to an item last until the instructor changes that item.
function mergedRubric(rubric, known) {
  const current = rubric.map(({ text, points }) => {
    const own = known.find((item) => item.id === text && item.from === points);
    return { ...(own ?? { id: text, text, points, from: points }), retired: false };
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

const markOf = (answer) => state.marks[keyOf(answer)] ?? answer.start;
const itemsOf = (answer) => listsOf(answer).items.filter((item) => markOf(answer).items.includes(item.id));

function change(answer, fields) {
  state.changedAt = Math.max(Date.now(), state.savedAt + 1);
  state.marks[keyOf(answer)] = { ...markOf(answer), ...fields, base: inGradebook(answer), at: state.changedAt };
}

// Return null for an answer that is not marked yet.
function pointsOf(answer) {
  const { typed } = markOf(answer), items = itemsOf(answer);
  if (typed !== null || !items.length) return typed;
  return rounded(Math.min(Math.max(items.reduce((sum, item) => sum + item.points, 0), 0), worthOf(answer)));
}

function commentOf(answer) {
  const texts = markOf(answer).comments.map((id) => listsOf(answer).comments.find((each) => each.id === id)?.text);
  return texts.filter(Boolean).join("\n\n");
}

const rubricText = (items) => items.map((item) => `${item.points}: ${item.text}`).join("\n");

// A mark that the gradebook gave us is not sent back, or it could undo a later correction.
function isNews(answer) {
  const { given } = answer;
  if (pointsOf(answer) === null) return false;
  return !given || rounded(given.points) !== rounded(pointsOf(answer))
    || rubricText(given.items) !== rubricText(itemsOf(answer))
    || paragraphs(answer.comment).join() !== paragraphs(commentOf(answer)).join()
    || Boolean(state.marks[keyOf(answer)]);
}

// A spreadsheet may also begin a cell after a semicolon, a tab or a line break.
function csvCell(value) {
  const text = String(value).replace(/\r\n?/g, "\n").replace(/(^|[;\t\n])(?=[' ]*[-=+@])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

function sheet() {
  const header = ["student", "question", "points", "comment", "rubric", "out of", "marker", "lab", "version"];
  const rows = answers.filter(isNews).map((answer) => [
    answer.student, answer.question, pointsOf(answer), commentOf(answer), rubricText(itemsOf(answer)),
    worthOf(answer), setup.marker, setup.lab, answer.version,
  ]);
  return `\ufeff${[header.join(), ...rows.map((row) => row.map(csvCell).join())].join("\r\n")}\r\n`;
}
