// Showing one answer at a time, and what each key and button does.

const COMMENT_KEYS = "qwertyuiop";
const $ = (id) => document.getElementById(id);
const current = () => answers[position];
let position = 0, isEditing = false, isKept = true, lastMarked = null;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function tell(trouble) {
  $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

// ---- Drawing

function drawAnswer() {
  const answer = current(), question = setup.questions[answer.question];
  // These three were sanitised when the page was made.
  $("question").innerHTML = question.text;
  $("model").innerHTML = question.model;
  $("answer").innerHTML = answer.html;
  $("answer").hidden = !answer.html;
  const before = answers[position - 1];
  const isTwin = answer.html && before?.question === answer.question && before.html === answer.html;
  $("notes").replaceChildren(
    ...answer.notes.map((note) => element("p", { className: "note" }, note)),
    ...(isTwin ? [element("p", { className: "quiet" }, "The same words as the answer before.")] : []),
  );
  drawLists();
}

function drawLists() {
  const { items, comments } = listsOf(current());
  $("rubric").replaceChildren(...items.map(isEditing ? itemEditor : itemButton));
  if (!items.length) $("rubric").append("There is none. Type the points, or choose Edit lists to add items.");
  $("comments").replaceChildren(...comments.map(isEditing ? commentEditor : commentButton));
  $("add-item").hidden = !isEditing;
  $("edit").setAttribute("aria-pressed", isEditing);
  drawMark();
}

// Nothing is replaced here, so a click that ends an edit still lands on its button.
function drawMark() {
  const answer = current(), mark = markOf(answer), points = answers.map(pointsOf);
  for (const [list, chosen] of [["rubric", mark.items], ["comments", mark.comments]]) {
    for (const button of $(list).querySelectorAll(".choice")) button.setAttribute("aria-pressed", chosen.includes(button.value));
  }
  $("points").value = points[position] ?? "";
  $("out-of").textContent = `of ${worthOf(answer)}${mark.typed !== null && mark.items.length ? ", typed" : ""}`;
  $("hide-names").checked = state.hideNames;
  answers.forEach((each, index) => {
    const who = state.hideNames ? `Answer ${index + 1} of ${answers.length}` : `${index + 1}. ${each.label}`;
    const label = `${who}: ${points[index] ?? "not marked"}`;
    if (each.option.textContent !== label) each.option.textContent = label;
  });
  $("jump").selectedIndex = position;
  const nMarked = points.filter((each) => each !== null).length, isUnsaved = state.changedAt > state.savedAt;
  const advice = nMarked === answers.length && isUnsaved ? ". Now save them." : "";
  $("progress").textContent = `${nMarked} of ${answers.length} marked${advice}`;
  state.at = keyOf(answer);
  isKept = keep();
  tell(isKept ? "" : "This browser does not keep your work. Press Save marks before you close the tab.");
}

function choice(id, key, onclick, ...children) {
  return element("button", { className: "choice", value: id, onclick }, ...(key ? [element("kbd", {}, key)] : []), ...children);
}

function itemButton(item, index) {
  const words = element("span", { className: "words" }, item.text);
  const drawn = setup.questions[current().question].rubric.find((each) => each.text === item.text);
  if (drawn) words.innerHTML = drawn.html;
  const points = element("strong", {}, `${item.points > 0 ? "+" : ""}${item.points}`);
  return choice(item.id, index < 9 && String(index + 1), () => toggle("items", item), words, points);
}

function commentButton(comment, index) {
  const words = element("span", { className: "words" }, comment.text);
  return choice(comment.id, COMMENT_KEYS[index]?.toUpperCase(), () => toggle("comments", comment), words);
}

// ---- Changing the lists, for every answer that has the entry

function editor(tag, value, label, accept) {
  const field = element(tag, { value, ariaLabel: label });
  field.oninput = () => {
    const trouble = accept(field.value.trim());
    if (!trouble) edited();
    else tell(trouble);
  };
  return field;
}

function edited() {
  state.changedAt = Math.max(Date.now(), state.savedAt + 1);
  drawMark();
}

function parsePoints(text) {
  return /^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? rounded(Number(text.replace(",", "."))) : null;
}

function itemEditor(item) {
  const words = editor("textarea", item.text, "The item's words", (typed) => {
    const text = typed.replace(/\s+/g, " ");
    if (!text || listsOf(current()).items.some((other) => other !== item && other.text === text)) {
      return "Each item needs words of its own.";
    }
    item.text = text;
  });
  const points = editor("input", item.points, "The item's points", (text) => {
    if (parsePoints(text) === null) return "An item's points must be a number, such as 0.5 or -0.25.";
    item.points = parsePoints(text);
  });
  words.rows = 3;
  return element("div", { className: "row" }, words, points, ...(item.from === undefined ? [remover("items", item)] : []));
}

function commentEditor(comment) {
  const words = editor("textarea", comment.text, "The comment's words", (text) => {
    if (!text) return "A comment needs words. To remove it, press ×.";
    comment.text = text;
  });
  return element("div", { className: "row" }, words, remover("comments", comment));
}

function remover(list, entry) {
  const onclick = () => {
    const lists = listsOf(current());
    const holders = answers.filter((answer) => listsOf(answer) === lists && markOf(answer)[list].includes(entry.id));
    if (holders.length && !confirm(`Take this from every answer that has it (${holders.length})?`)) return;
    for (const answer of holders) change(answer, { [list]: markOf(answer)[list].filter((id) => id !== entry.id) });
    lists[list] = lists[list].filter((each) => each !== entry);
    drawLists();
  };
  return element("button", { onclick, ariaLabel: "Remove" }, "×");
}

function addItem() {
  const { items } = listsOf(current());
  let number = items.length + 1;
  while (items.some((item) => item.text === `Item ${number}`)) number += 1;
  items.push({ id: newId(), text: `Item ${number}`, points: 0 });
  drawLists();
  $("rubric").lastChild.firstChild.select();
}

// ---- Marking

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
  const { items } = listsOf(current()), hasOwn = items.some((item) => item.from !== undefined && !item.retired);
  const earned = items.filter((item) => item !== missed && item.points > 0 && !(hasOwn && (item.retired || item.from === undefined)));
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

function goTo(index) {
  addComment();
  position = Math.min(Math.max(index, 0), answers.length - 1);
  drawAnswer();
  if ($("reading").getBoundingClientRect().top < 0) $("reading").scrollIntoView();
}

function goOnward() {
  const isOpen = (answer, index) => index !== position && pointsOf(answer) === null;
  const later = answers.findIndex((answer, index) => index > position && isOpen(answer, index));
  const next = later >= 0 ? later : answers.findIndex(isOpen);
  goTo(next >= 0 ? next : position + 1);
}

function save() {
  addComment();
  const href = URL.createObjectURL(new Blob([sheet()], { type: "text/csv" }));
  element("a", { href, download: setup.file }).click();
  state.savedAt = Math.max(Date.now(), state.changedAt);
  drawMark();
  const nLeft = answers.filter((answer) => pointsOf(answer) === null).length;
  if (nLeft) tell(`Saved as ${setup.file}, without the answers that have no points yet: ${nLeft}.`);
}

// ---- Keys

function actionFor(event) {
  const { items, comments } = listsOf(current()), key = event.key.toLowerCase();
  // By its place, since Shift and the keyboard's language change the sign that a digit's key gives.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(key)?.[0];
  if (digit === "0") return giveZero;
  if (digit) return items[digit - 1] && (() => (event.shiftKey ? giveAllBut(items[digit - 1]) : toggle("items", items[digit - 1])));
  if (key.length === 1 && COMMENT_KEYS.includes(key)) return () => toggle("comments", comments[COMMENT_KEYS.indexOf(key)]);
  return {
    f: () => giveAllBut(), s: giveSame, enter: goOnward,
    c: () => $("comment").focus(), m: () => { $("points").focus(); $("points").select(); },
    arrowleft: () => goTo(position - 1), arrowright: () => goTo(position + 1),
  }[key];
}

function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    const isDone = key === "Enter" && !event.shiftKey;
    if (isDone) event.preventDefault();
    if (isDone && target === $("points") && !typePoints()) return;
    if (isDone || key === "Escape") target.blur();
    if (isDone && target === $("points")) goOnward();
  } else if (!(key === "Enter" && target.matches("button, summary, a, select"))) {
    const action = actionFor(event);
    if (action) event.preventDefault();
    // A key that is held down must not mark answers that nobody has read.
    if (action && (!event.repeat || key.startsWith("Arrow"))) action();
  }
}

function start() {
  load();
  if (!answers.length) return tell("There are no answers for you to mark.");
  for (const answer of answers) $("jump").append((answer.option = element("option", {})));
  const left = answers.findIndex((answer) => keyOf(answer) === state.at);
  position = left >= 0 ? left : Math.max(answers.findIndex((answer) => pointsOf(answer) === null), 0);
  $("comment").value = left >= 0 ? state.draft : "";
  const clicks = {
    save, full: () => giveAllBut(), zero: giveZero, same: giveSame, onward: goOnward, "add-item": addItem,
    previous: () => goTo(position - 1), next: () => goTo(position + 1),
    clear: () => give({ items: [], typed: null, comments: [] }),
    edit: () => { isEditing = !isEditing; drawLists(); },
  };
  for (const [id, action] of Object.entries(clicks)) $(id).onclick = action;
  $("jump").onchange = () => { goTo($("jump").selectedIndex); $("jump").blur(); };
  $("hide-names").onchange = () => { state.hideNames = $("hide-names").checked; drawMark(); };
  $("points").onchange = typePoints;
  $("comment").oninput = () => { state.draft = $("comment").value; keep(); };
  $("comment").onblur = () => document.hasFocus() && addComment();
  document.onkeydown = onKey;
  // After a click, Enter must go on to the next answer, and not press that button again.
  document.onclick = (event) => event.detail && event.target.closest("button, summary")?.blur();
  // The same page in another tab. Drawing stores the work again, so it waits until this one is used.
  let isBehind = false;
  window.onstorage = (event) => { if (event.key === setup.store) { load(); isBehind = true; } };
  window.onfocus = () => { if (isBehind) drawLists(); isBehind = false; };
  window.onbeforeunload = (event) => {
    if (document.activeElement === $("points")) typePoints();
    if (!isKept && state.changedAt > state.savedAt) event.preventDefault();
  };
  $("work").hidden = false;
  drawAnswer();
}

start();
