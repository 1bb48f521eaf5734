// The report's parts, tabs and links, and the span that its graphs and tables show. Its text and
// charts need no script.

const holder = document.getElementById('part');
const sources = [holder.innerHTML, ...[...document.querySelectorAll('template')].map((one) => one.innerHTML)];
let shownPart = 0;

// For Stacks.narrow.
function choiceOf(steps, baseline) {
  const describe = ([first, end]) => ({
    steps: [first, end],
    seconds: steps.slice(first, end).reduce((sum, step) => sum + step.seconds, 0),
    name: `${steps[first].label} – ${steps[end].label}`,
  });
  const span = state.span && describe(state.span);
  // As long as the span, as far as there is data.
  let before = null;
  for (let first = span ? span.steps[0] - 1 : -1; first >= 0 && !(before?.seconds >= span.seconds); --first) {
    before = describe([first, span.steps[0]]);
  }
  const canCompare = before?.seconds > 0 && span.seconds > 0;
  const earlier = canCompare && state.compare === 'earlier' ? before : null;
  const usesBaseline = !earlier && state.compare !== 'none' && (!span || span.seconds > 0);
  return {span, canCompare, earlier, baseline: usesBaseline ? baseline : ''};
}

function startSelection(steps, chosen) {
  const find = (name) => holder.querySelector(`.selection ${name}`);
  const toggle = (button, on, off) => button.onclick = () => change({compare: button.ariaPressed === 'true' ? off : on});
  toggle(find('.earlier'), 'earlier', undefined);
  toggle(find('.baseline'), undefined, 'none');
  find('.everything').onclick = () => change({span: undefined});
  function update() {
    const {span, canCompare, earlier, baseline} = chosen();
    const [first, end] = state.span || [0, steps.length - 1];
    holder.classList.toggle('has-span', !!span);
    holder.classList.toggle('has-baseline', !!baseline);
    find('.chosen').textContent = span ? `Span: ${span.name}` : 'Drag across a chart, or use Shift and the arrow keys, to choose a span.';
    Object.assign(find('.earlier'), {hidden: !span, disabled: !canCompare, ariaPressed: !!earlier});
    Object.assign(find('.baseline'), {hidden: !holder.querySelector('#top').dataset.baseline, ariaPressed: !!baseline});
    find('.everything').hidden = !span;
    holder.querySelector('footer .window').textContent = `--from ${steps[first].time} --to ${steps[end].time}`;
    const against = earlier ? 'previous' : baseline && holder.querySelector('#top').dataset.compare;
    holder.querySelector('footer .against').textContent = against && ` --compare ${against}`;
  }
  update();
  observers.push(update);
}

function startTabs() {
  const tabs = [...holder.querySelectorAll('.tabs button')];
  const panelOf = (tab) => tab.getAttribute('aria-controls');
  for (const tab of tabs) tab.onclick = () => change({tab: panelOf(tab)});
  function update() {
    const open = tabs.find((tab) => panelOf(tab) === state.tab) || tabs[0];
    for (const tab of tabs) {
      tab.ariaPressed = tab === open;
      document.getElementById(panelOf(tab)).hidden = tab !== open;
    }
  }
  update();
  observers.push(update);
}

// A link chooses its span and graph, and goes there, as one step of the history.
function startLinks(steps, graphs) {
  for (const link of holder.querySelectorAll('.links a')) {
    link.onclick = (event) => {
      event.preventDefault();
      const {first, end, flame, method} = link.dataset;
      const patch = {followed: (state.followed || 0) + 1};
      if (first) patch.span = end - first < steps.length - 1 ? [+first, +end] : undefined;
      if (flame) Object.assign(patch, {tab: `flame-${flame}`, [`flame-${flame}`]: undefined});
      change(patch);
      const target = document.getElementById(link.hash.slice(1));
      const graph = graphs.find((one) => one.root.dataset.type === flame);
      target.scrollIntoView();
      (graph?.find('.frames') || target.querySelector('svg'))?.focus({preventScroll: true});
      graph?.search(method || '');
      graph?.showWidestMatch();
    };
  }
}

async function startPart() {
  document.body.ariaBusy = 'true';
  observers = [showPart];
  const steps = JSON.parse(holder.querySelector('.steps').textContent);
  const {baseline} = holder.querySelector('#top').dataset;
  const chosen = () => choiceOf(steps, baseline);
  startSelection(steps, chosen);
  startTabs();
  startCharts(holder);
  const graphs = await Promise.all([...holder.querySelectorAll('.flame')].map((one) => FlameGraph.start(one, chosen)));
  startLinks(steps, graphs);
  await Promise.all([...holder.querySelectorAll('.view:has(.stacks)')].map((card) => startSpanTable(card, chosen)));
  document.body.removeAttribute('aria-busy');
}

// One at a time, so that a part that is still loading is not mixed with the next.
let starting = Promise.resolve();
const partButtons = [...document.querySelectorAll('.parts button')];

function showPart() {
  partButtons.forEach((button, place) => button.ariaPressed = place === (state.part || 0));
  if (shownPart === (state.part || 0)) return;
  const place = shownPart = state.part || 0;
  observers.length = 0;
  document.body.ariaBusy = 'true';
  starting = starting.then(() => {
    holder.innerHTML = sources[place];
    return startPart();
  }).then(showPart);
}

// Nothing that was chosen holds for another part.
partButtons.forEach((button, part) => button.onclick = () => {
  if (part !== shownPart) change({...Object.fromEntries(Object.keys(state).map((key) => [key, undefined])), visit: state.visit, part});
});

addEventListener('click', ({target}) => {
  if (!target.matches('.copy')) return;
  // The newer interface is missing where a ticket system serves the page without TLS.
  getSelection().selectAllChildren(target.previousElementSibling);
  target.textContent = document.execCommand('copy') ? 'Copied' : 'Press Ctrl-C';
  setTimeout(() => target.textContent = 'Copy', 2000);
});

addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.defaultPrevented) change({span: undefined});
});

starting = startPart();
