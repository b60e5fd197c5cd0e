// Showing one answer at a time, with its mark.

const COMMENT_KEYS = "qwertyuiop";
const $ = (id) => document.getElementById(id);
const current = () => answers[position];
let position = 0, isEditing = false, isKept = true;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function tell(trouble) {
  $("trouble").textContent = trouble;
  $("trouble").hidden = !trouble;
}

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

// Every change ends here. No button is replaced, so a click that ends an edit still lands on it.
function drawMark() {
  const answer = current(), mark = markOf(answer);
  recordStep(position);
  for (const [list, chosen] of [["rubric", mark.items], ["comments", mark.comments]]) {
    for (const button of $(list).querySelectorAll(".choice")) button.setAttribute("aria-pressed", chosen.includes(button.value));
  }
  $("points").value = pointsOf(answer) ?? "";
  $("out-of").textContent = `of ${worthOf(answer)}${mark.typed !== null && mark.items.length ? ", typed" : ""}`;
  $("undo").disabled = !steps.length;
  if (!needsReason(answer)) $("reason").hidden = true;
  drawDispute();
  drawProgress();
  state.at = keyOf(answer);
  isKept = keep();
  tell(isKept ? "" : "This browser does not keep your work. Press Save marks before you close the tab.");
}

function drawDispute() {
  const answer = current(), { given } = answer;
  $("dispute").hidden = !differsFromGradebook(answer);
  if ($("dispute").hidden) return;
  $("their-points").textContent = `${given.points} of ${worthOf(answer)}`;
  $("their-reasons").textContent = [rubricText(given.items), answer.comment].filter(Boolean).join("\n");
  $("accept").hidden = !ownMark(answer);
}

function drawProgress() {
  $("hide-names").checked = state.hideNames;
  answers.forEach((answer, index) => {
    const who = state.hideNames ? `Answer ${index + 1} of ${answers.length}` : `${index + 1}. ${answer.label}`;
    const remarks = [needsReason(answer) && "no reason", differsFromGradebook(answer) && "differs from the gradebook"];
    const label = [`${who}: ${pointsOf(answer) ?? "not marked"}`, ...remarks.filter(Boolean)].join(", ");
    if (answer.option.textContent !== label) answer.option.textContent = label;
  });
  $("jump").selectedIndex = position;
  const nMarked = answers.filter((answer) => pointsOf(answer) !== null).length;
  const advice = nMarked === answers.length && state.changedAt > state.savedAt ? ". Now save them." : "";
  $("progress").textContent = `${nMarked} of ${answers.length} marked${advice}`;
  const nDisputed = answers.filter(differsFromGradebook).length;
  $("disputes").hidden = !nDisputed;
  $("disputes").textContent = `Marks that differ from the gradebook: ${nDisputed}`;
}

function choice(id, key, onclick, ...children) {
  return element("button", { className: "choice", value: id, onclick }, ...(key ? [element("kbd", {}, key)] : []), ...children);
}

function itemButton(item, index) {
  const words = element("span", { className: "words" }, item.text);
  const drawn = setup.questions[current().question].rubric.find((each) => each.text === item.text);
  if (drawn) words.innerHTML = drawn.html;
  if (item.from !== undefined && item.from !== item.points) words.append(element("em", { className: "quiet" }, ` (${item.from} in the rubric)`));
  const points = element("strong", {}, `${item.points > 0 ? "+" : ""}${item.points}`);
  return choice(item.id, index < 9 && String(index + 1), () => toggle("items", item), words, points);
}

function commentButton(comment, index) {
  const words = element("span", { className: "words" }, comment.text);
  return choice(comment.id, COMMENT_KEYS[index]?.toUpperCase(), () => toggle("comments", comment), words);
}
