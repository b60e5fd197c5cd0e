// What the keys and buttons do: marking, moving and saving.

let lastMarked;

function give(fields) {
  change(current(), fields);
  lastMarked = current();
  drawMark();
}

function toggle(list, entry) {
  if (!entry) return;
  const had = markOf(current())[list];
  const chosen = had.includes(entry.id) ? had.filter((id) => id !== entry.id) : [...had, entry.id];
  give(list === "items" ? { items: chosen, typed: null } : { comments: chosen });
}

// Give every item that adds points, but for `missed`. Without it, the answer gets full points.
function giveAllBut(missed) {
  const earned = itemsForFull(current()).filter((item) => item !== missed);
  const chosen = missed?.points < 0 ? [...earned, missed] : earned;
  change(current(), { items: chosen.map((item) => item.id), typed: chosen.length ? null : 0 });
  give(missed || pointsOf(current()) === worthOf(current()) ? {} : { typed: worthOf(current()) });
  goOnward();
}

function giveZero() {
  give({ items: [], typed: 0 });
  goOnward();
}

function giveSame() {
  const model = lastMarked && lastMarked !== current() ? lastMarked : answers[position - 1];
  if (model?.question !== current().question || pointsOf(model) === null) return tell("There is no mark to repeat yet.");
  const { items, typed, comments } = markOf(model);
  give({ items, typed, comments });
  goOnward();
}

// Return whether the typed points were possible.
function typePoints() {
  const text = $("points").value.trim(), points = parsePoints(text), most = worthOf(current());
  if (text && (points === null || points < 0 || points > most)) {
    tell(`Points must be a number from 0 to ${most}.`);
    return false;
  }
  if (points !== pointsOf(current())) give({ typed: points });
  return true;
}

function addComment() {
  const text = $("comment").value.trim(), { comments } = listsOf(current());
  $("comment").value = state.draft = "";
  if (!text) return;
  let comment = comments.find((each) => each.text === text);
  if (!comment) {
    comments.push((comment = { id: newId(), text }));
    $("comments").append((isEditing ? commentEditor : commentButton)(comment, comments.length - 1));
  }
  give({ comments: [...new Set([...markOf(current()).comments, comment.id])] });
}

function acceptGradebook() {
  const answer = current();
  // A sheet saved from this very page may have changed the gradebook, so the next must put it back.
  if (state.sent[keyOf(answer)] === inGradebook(answer)) change(answer, answer.start);
  else forget(answer);
  noteChange();
  drawMark();
}

function undo() {
  if (!steps.length) return;
  show(undoStep());
  lastMarked = answers[steps.at(-1)?.position];
}

function show(index) {
  position = Math.min(Math.max(index, 0), answers.length - 1);
  drawAnswer();
  if ($("reading").getBoundingClientRect().top < 0) $("reading").scrollIntoView();
}

function goTo(index) {
  addComment();
  if (!needsReason(current())) return show(index);
  $("jump").selectedIndex = position;
  $("reason").hidden = false;
  $("comment").focus();
}

// Go to the next answer that passes `test`, starting again at the first. If none does, go to `otherwise`.
function goToNext(test, otherwise) {
  const later = answers.findIndex((answer, index) => index > position && test(answer));
  const earlier = answers.slice(0, position).findIndex(test);
  goTo([later, earlier, otherwise].find((index) => index >= 0));
}

function goOnward() {
  goToNext((answer) => pointsOf(answer) === null || needsReason(answer), position + 1);
}

function save() {
  addComment();
  downloadSheet();
  drawMark();
  const left = [
    ["Answers that have no points yet", answers.filter((answer) => pointsOf(answer) === null).length],
    ["Answers that lose points with no reason", answers.filter(needsReason).length],
  ].filter(([, count]) => count).map(([kind, count]) => `${kind}: ${count}.`);
  if (left.length) tell(`Saved as ${setup.file}. ${left.join(" ")}`);
}
