// The main tables, for the span that is chosen or as a comparison.

const SPAN_ROWS = 10;

// A long name then wraps between its parts.
const withBreaks = (name) => name.split(/(?<=\.)|(?=\()/).flatMap((part) => [part, element('wbr', '')]);

async function startSpanTable(card, chosen) {
  const stacks = await Stacks.load(card.querySelector('.stacks'));
  const shown = element('div', 'narrowed');
  const heading = [...card.querySelectorAll('th.name')].map((one) => one.textContent).join(', and ') || 'Name';
  const row = (tag, name, ...numbers) =>
    element('tr', '', element(tag, 'name', ...withBreaks(name)), ...numbers.map((number) => element(tag, 'number', number)));
  const spell = (amount) => spellAmount(amount, stacks.unit).replace(/ (samples|events)$/, '');

  function update() {
    const view = stacks.narrow(chosen());
    shown.hidden = !view.name && !view.before;
    card.querySelector('.whole').classList.toggle('replaced', !shown.hidden);
    card.classList.toggle('compares', !!view.before);
    if (shown.hidden) return;
    const all = ranked(stacks, stacks.seenIn(view), view, (stack) => stacks.trie.names[stacks.trie.leaves[stack]]);
    const total = all.reduce((sum, one) => sum + one.after, 0);
    const amount = {nanoseconds: 'Time', bytes: 'Allocated', samples: 'Samples', events: 'Count'}[stacks.unit];
    const head = view.before ? row('th', heading, 'Before/s', 'After/s', 'Change') :
        row('th', heading, amount, 'Percent');
    const rows = all.slice(0, SPAN_ROWS).map(({name, before, after, isNoise}) => {
      if (!view.before) return row('td', name, spell(after), spellShare(after, total));
      const change = element('span', isNoise ? 'quiet' : after > before ? 'more' : 'less', spellChange(before, after));
      return row('td', name, spell(before), spell(after), element('span', '', change, isNoise ? ' ≈' : ''));
    });
    const about = [
      view.before ? `Before is ${view.beforeName}${view.name && `, and after is ${view.name}`}. ≈ is within noise.` : `This shows ${view.name}.`,
      all.length > SPAN_ROWS ? `The first ${SPAN_ROWS} of ${all.length.toLocaleString('en-US')} rows.` : '',
      all.length === 0 ? 'It has no events.' : '',
    ];
    const table = element('table', '', element('thead', '', head), element('tbody', '', ...rows));
    shown.replaceChildren(element('div', 'rows', table), element('p', 'cut', about.join(' ').trim()));
  }
  card.classList.add('follows');
  card.insertBefore(shown, card.querySelector('.whole'));
  update();
  observers.push(update);
}
