// Editing the rubric's items and the comments, for every answer that has the entry.

function holdersOf(list, entry) {
  return answers.filter((answer) => answer.question === current().question && markOf(answer)[list].includes(entry.id));
}

// `accept` changes the entry, or returns what is wrong with the text.
function editor(tag, value, label, holders, accept) {
  const field = element(tag, { value, ariaLabel: label, className: "editor" });
  field.oninput = () => {
    const trouble = accept(field.value.trim());
    if (trouble) return tell(trouble);
    // The gradebook's marks become the marker's own, so that they keep the entry under its new words.
    for (const answer of holders()) change(answer, {});
    noteChange();
    drawMark();
  };
  return field;
}

function parsePoints(text) {
  return /^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? rounded(Number(text.replace(",", "."))) : null;
}

function itemEditor(item) {
  const holders = () => holdersOf("items", item);
  const words = editor("textarea", item.text, "The item's words", holders, (typed) => {
    const text = typed.replace(/\s+/g, " ");
    if (!text || listsOf(current()).items.some((other) => other !== item && other.text === text)) {
      return "Each item needs words of its own.";
    }
    item.text = text;
  });
  const points = editor("input", item.points, "The item's points", holders, (text) => {
    if (parsePoints(text) === null) return "An item's points must be a number, such as 0.5 or -0.25.";
    item.points = parsePoints(text);
  });
  words.rows = 3;
  return element("div", { className: "row" }, words, points, ...(item.from === undefined ? [remover("items", item)] : []));
}

function commentEditor(comment) {
  const words = editor("textarea", comment.text, "The comment's words", () => holdersOf("comments", comment), (text) => {
    if (!text) return "A comment needs words. To remove it, press ×.";
    comment.text = text;
  });
  return element("div", { className: "row" }, words, remover("comments", comment));
}

function remover(list, entry) {
  const onclick = () => {
    const lists = listsOf(current()), holders = holdersOf(list, entry);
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
