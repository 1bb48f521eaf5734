// The report's tabs, and the values under the pointer. Its text and charts need no script.
'use strict';

const tabs = document.querySelectorAll('.tabs button');
for (const tab of tabs) {
  tab.onclick = () => {
    for (const other of tabs) {
      other.setAttribute('aria-pressed', other === tab);
      document.getElementById(other.getAttribute('aria-controls')).hidden = other !== tab;
    }
  };
}

const charts = [...document.querySelectorAll('.chart')].map((figure) => ({
  plot: figure.querySelector('svg'),
  steps: [...figure.querySelectorAll('.step')],
  output: figure.querySelector('output'),
  atRest: figure.querySelector('output').textContent,
}));

// All charts show the same step, so that they can be read against each other. -1 is none.
function pointAt(place) {
  for (const {steps, output, atRest} of charts) {
    steps.forEach((step, i) => step.classList.toggle('pointed', i === place));
    output.textContent = place < 0 ? atRest : steps[place].textContent;
    output.classList.toggle('pointed', place >= 0);
  }
}

for (const {plot, steps} of charts) {
  plot.onmouseover = ({target}) => pointAt(steps.indexOf(target));
  plot.onmouseleave = () => pointAt(-1);
}
