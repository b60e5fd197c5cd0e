// The answers, and what each one's mark comes to.

const setup = JSON.parse(document.getElementById("setup").textContent);
const answers = [...document.querySelectorAll("script.answer")].map((node) => JSON.parse(node.textContent));

// `marks` holds only what was changed here. `lists` holds each question's rubric items and comments.
// `sent` holds, for each answer that has been in a saved sheet, what the gradebook had then.
let state;

const rounded = (number) => Math.round(number * 1e4) / 1e4;
const keyOf = (answer) => JSON.stringify([answer.question, answer.student, answer.version]);
const worthOf = (answer) => setup.questions[answer.question].points;
const listsOf = (answer) => state.lists[answer.question];
const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => part.trim()).filter(Boolean);
const newId = () => `${Date.now()}-${Math.random()}`;
const rubricText = (items) => items.map((item) => `${item.points}: ${item.text}`).join("\n");

const ownMark = (answer) => state.marks[keyOf(answer)];
const markOf = (answer) => ownMark(answer) ?? answer.start;
const itemsOf = (answer) => listsOf(answer).items.filter((item) => markOf(answer).items.includes(item.id));

function noteChange() {
  state.changedAt = Math.max(Date.now(), state.savedAt + 1);
}

// `base` is what the gradebook had when the mark was made.
function change(answer, fields) {
  noteChange();
  state.marks[keyOf(answer)] = { ...markOf(answer), ...fields, base: inGradebook(answer) };
}

function inGradebook({ given, comment }) {
  return JSON.stringify([given && { items: given.items, points: given.points, typed: given.typed }, comment]);
}

function pointsOfItems(answer) {
  return rounded(Math.min(Math.max(itemsOf(answer).reduce((sum, item) => sum + item.points, 0), 0), worthOf(answer)));
}

// Return null for an answer that is not marked yet.
function pointsOf(answer) {
  return markOf(answer).typed ?? (itemsOf(answer).length ? pointsOfItems(answer) : null);
}

function commentOf(answer) {
  const texts = markOf(answer).comments.map((id) => listsOf(answer).comments.find((each) => each.id === id)?.text);
  return texts.filter(Boolean).join("\n\n");
}

// Return the items of a full answer. Those that markers added count only where there is no rubric.
function itemsForFull(answer) {
  const { items } = listsOf(answer), rubric = items.filter((item) => item.from !== undefined && !item.retired);
  return (rubric.length ? rubric : items).filter((item) => item.points > 0);
}

const losesPoints = (answer) => pointsOf(answer) !== null && pointsOf(answer) < rounded(worthOf(answer));

// Typed points that the items do not add up to say nothing of which items are missing.
function missedItems(answer) {
  if (!losesPoints(answer) || pointsOf(answer) !== pointsOfItems(answer)) return [];
  return itemsForFull(answer).filter((item) => !markOf(answer).items.includes(item.id));
}

function needsReason(answer) {
  if (!ownMark(answer) || !losesPoints(answer)) return false;
  return !(commentOf(answer) || missedItems(answer).length || itemsOf(answer).some((item) => item.points < 0));
}

function differsFromGradebook(answer) {
  const { given } = answer, sorted = (items) => rubricText(items).split("\n").sort().join();
  return Boolean(given) && (
    rounded(given.points) !== pointsOf(answer)
    || sorted(given.items) !== sorted(itemsOf(answer))
    || paragraphs(answer.comment).join() !== paragraphs(commentOf(answer)).join()
  );
}
