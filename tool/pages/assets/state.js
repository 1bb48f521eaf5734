// What the reader has chosen. It lives in the browser's history, so Back undoes the last step.
'use strict';

// The file may have changed since an earlier visit, whose entries are therefore passed over.
let state = {visit: Math.random()};
// Called after each change.
let observers = [];

function change(patch) {
  const next = {...state, ...patch};
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  history.pushState(state = next, '');
  for (const observer of observers) observer();
}

addEventListener('popstate', (event) => {
  // A link within the page makes an entry without a state.
  if (event.state?.visit !== state.visit) return history.replaceState(state, '');
  state = event.state;
  for (const observer of observers) observer();
});
history.replaceState(state, '');

// Names from the recording only ever become text nodes.
function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...content);
  return made;
}

function spellAmount(amount, unit) {
  const scales = {
    nanoseconds: [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']],
    bytes: [[2 ** 40, 'TB'], [2 ** 30, 'GB'], [2 ** 20, 'MB'], [2 ** 10, 'kB'], [1, 'bytes']],
  }[unit] || [[1, unit]];
  const [size, name] = scales.find(([least]) => Math.abs(amount) >= least) || scales.at(-1);
  return `${(amount / size).toLocaleString('en-US', {maximumFractionDigits: 2})} ${name}`;
}

const spellShare = (part, whole) => `${(100 * part / (whole || 1)).toFixed(2)}%`;

function spellChange(before, after) {
  return before ? `${after < before ? '' : '+'}${spellShare(after - before, before)}` : 'new';
}
