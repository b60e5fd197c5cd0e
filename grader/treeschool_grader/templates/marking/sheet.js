// The sheet that the marks are saved as.

// A mark that the gradebook gave is not sent back untouched, or it could undo a later correction.
// A mark that was sent may be in the gradebook by now, so clearing it needs a row too.
function hasRow(answer) {
  if (differsFromGradebook(answer)) return true;
  return Boolean(ownMark(answer)) && (pointsOf(answer) !== null || keyOf(answer) in state.sent);
}

function rowOf(answer) {
  const mark = pointsOf(answer) === null
    ? ["clear", "", "", ""]
    : [pointsOf(answer), commentOf(answer), rubricText(itemsOf(answer)), rubricText(missedItems(answer))];
  return [answer.student, answer.question, ...mark, worthOf(answer), setup.marker, setup.lab, answer.version];
}

// A spreadsheet may also begin a cell after a semicolon, a tab or a line break.
function csvCell(value) {
  const text = String(value).replace(/\r\n?/g, "\n").replace(/(^|[;\t\n])(?=[' ]*[-=+@])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

function downloadSheet() {
  const header = "student,question,points,comment,rubric,missed,out of,marker,lab,version", sent = answers.filter(hasRow);
  const lines = [header, ...sent.map((answer) => rowOf(answer).map(csvCell).join())];
  const href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
  element("a", { href, download: setup.file }).click();
  for (const answer of sent.filter(ownMark)) state.sent[keyOf(answer)] = inGradebook(answer);
  state.savedAt = Math.max(Date.now(), state.changedAt);
}
