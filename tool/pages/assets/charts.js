// The values under the pointer, and choosing a span of steps with the pointer or the keys.

function startCharts(part) {
  const charts = [...part.querySelectorAll('.chart')].map((figure) => ({
    plot: figure.querySelector('svg'),
    steps: [...figure.querySelectorAll('.step')],
    output: figure.querySelector('output'),
    atRest: figure.querySelector('output').textContent,
  }));
  // The step that is pointed at, and the one where a selection began. -1 is none.
  let pointed = -1, anchor = -1;
  const between = () => [Math.min(anchor, pointed), Math.max(anchor, pointed) + 1];

  // All charts show the same step, so that they can be read against each other.
  function show() {
    const [first, end] = anchor >= 0 ? between() : state.span || [0, Infinity];
    for (const {steps, output, atRest} of charts) {
      steps.forEach((step, i) => {
        step.classList.toggle('pointed', i === pointed);
        step.classList.toggle('outside', i < first || i >= end);
      });
      output.textContent = pointed < 0 ? atRest : steps[pointed].textContent;
      output.classList.toggle('pointed', pointed >= 0);
    }
  }

  function choose() {
    const span = between();
    anchor = -1;
    change({span});
  }

  for (const {plot, steps, output} of charts) {
    const clamp = (step) => Math.max(0, Math.min(step, steps.length - 1));
    const stepAt = ({clientX}) => {
      const {left, width} = plot.getBoundingClientRect();
      return clamp(Math.floor((clientX - left) / width * steps.length));
    };
    const on = (name, handle) => plot.addEventListener(name, (event) => (handle(event), show()));
    on('pointermove', (event) => pointed = stepAt(event));
    on('pointerdown', (event) => {
      if (event.button !== 0) return;
      anchor = pointed = stepAt(event);
      plot.setPointerCapture(event.pointerId);
    });
    on('pointerup', () => anchor >= 0 && choose());
    // A finger that lifts also leaves, and its value must stay to be read.
    on('pointerleave', ({pointerType}) => pointerType === 'mouse' && (pointed = -1));
    on('pointercancel', () => anchor = pointed = -1);
    // Only the chart that has the keys is read aloud.
    output.ariaLive = 'off';
    on('focus', () => [output.ariaLive, pointed] = ['polite', pointed < 0 ? state.span?.[0] ?? 0 : pointed]);
    on('blur', () => [output.ariaLive, pointed] = ['off', anchor < 0 ? -1 : pointed]);
    on('keydown', (event) => {
      const from = Math.max(pointed, 0);
      const to = {ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: steps.length, Enter: from, ' ': from}[event.key];
      if (to === undefined) return;
      event.preventDefault();
      const chooses = event.key === 'Enter' || event.key === ' ';
      if (anchor < 0 && (event.shiftKey || chooses)) anchor = from;
      pointed = clamp(to);
      if (chooses) choose();
    });
    on('keyup', ({key}) => key === 'Shift' && anchor >= 0 && choose());
  }
  show();
  observers.push(show);
}
