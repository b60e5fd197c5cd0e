// Which key and button does what, and the start of the page.

function actionFor(event) {
  const { items, comments } = listsOf(current()), key = event.key.toLowerCase();
  // By its place, since Shift and the keyboard's language change the sign that a digit's key gives.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(key)?.[0];
  if (digit === "0") return giveZero;
  if (digit) return items[digit - 1] && (() => (event.shiftKey ? giveAllBut(items[digit - 1]) : toggle("items", items[digit - 1])));
  if (key.length === 1 && COMMENT_KEYS.includes(key)) return () => toggle("comments", comments[COMMENT_KEYS.indexOf(key)]);
  return {
    f: () => giveAllBut(), s: giveSame, z: undo, enter: goOnward,
    c: () => $("comment").focus(), m: () => { $("points").focus(); $("points").select(); },
    arrowleft: () => goTo(position - 1), arrowright: () => goTo(position + 1),
  }[key];
}

// Enter stays in a field of words, or whatever is typed next would run as shortcuts.
function onKeyInField(event) {
  const { target, key } = event;
  if (key === "Escape") target.blur();
  if (key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  if (target === $("comment")) addComment();
  const isDone = target === $("points") ? typePoints() : target === $("comment") && (event.ctrlKey || event.metaKey);
  if (!isDone) return;
  target.blur();
  goOnward();
}

let isShortcutDown = false;

function onKey(event) {
  const { target, key } = event, hasControl = event.ctrlKey || event.metaKey;
  if (event.altKey || event.isComposing) return;
  // A key that is held down acts once: it must not mark answers that nobody has read.
  if (event.repeat && (isShortcutDown || key === "Enter")) return event.preventDefault();
  isShortcutDown = false;
  if (target.matches("textarea, input:not([type=checkbox])")) return onKeyInField(event);
  if (key === "Enter" && target.matches("button, summary, a, select")) return;
  const action = hasControl ? { z: undo, Enter: goOnward }[key] : actionFor(event);
  if (!action) return;
  event.preventDefault();
  isShortcutDown = !key.startsWith("Arrow");
  action();
}

// The second click of a double click would land on the next answer, or take the cursor from a field.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(#undo)")) return;
  event.preventDefault();
  event.stopPropagation();
}

function start() {
  load();
  forgetSteps();
  if (!answers.length) return tell("There are no answers for you to mark.");
  for (const answer of answers) $("jump").append((answer.option = element("option", {})));
  const left = answers.findIndex((answer) => keyOf(answer) === state.at);
  position = left >= 0 ? left : Math.max(answers.findIndex((answer) => pointsOf(answer) === null), 0);
  $("comment").value = left >= 0 ? state.draft : "";
  const clicks = {
    save, undo, full: () => giveAllBut(), zero: giveZero, same: giveSame, onward: goOnward, "add-item": addItem,
    previous: () => goTo(position - 1), next: () => goTo(position + 1),
    accept: acceptGradebook, disputes: () => goToNext(differsFromGradebook, position),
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
  for (const type of ["mousedown", "click"]) document.addEventListener(type, ignoreSecondClick, true);
  // After a click, Enter must go on to the next answer, and not press that button again.
  document.onclick = (event) => event.detail && event.target.closest("button, summary")?.blur();
  // The same page in another tab. Drawing stores the work again, so it waits until this one is used.
  let isBehind = false;
  window.onstorage = (event) => { if (event.key === setup.store) { load(); forgetSteps(); isBehind = true; } };
  window.onfocus = () => { if (isBehind) drawLists(); isBehind = false; };
  window.onbeforeunload = (event) => {
    if (document.activeElement === $("points")) typePoints();
    if (!isKept && state.changedAt > state.savedAt) event.preventDefault();
  };
  $("work").hidden = false;
  drawAnswer();
}

storageIsReady().then(start, start);
