// The work as it was before each change, since the page was opened.

const MOST_STEPS = 200;
const snapshot = () => JSON.stringify({ marks: state.marks, lists: state.lists });
let steps, latest;

function forgetSteps() {
  steps = [];
  latest = snapshot();
}

// All that is typed into one field of the lists is one step.
function recordStep(position) {
  const now = snapshot(), field = document.activeElement.closest(".editor");
  if (now === latest) return;
  if (!field || field !== steps.at(-1)?.field) steps = [...steps.slice(1 - MOST_STEPS), { before: latest, position, field }];
  latest = now;
}

// Return the position of the answer at which the change was made.
function undoStep() {
  const { before, position } = steps.pop();
  Object.assign(state, JSON.parse(before));
  // The gradebook may have what was sent, so the next sheet must take it back.
  for (const answer of answers) if (state.sent[keyOf(answer)] && !ownMark(answer)) change(answer, {});
  noteChange();
  latest = snapshot();
  return position;
}
