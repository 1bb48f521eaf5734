// Draws the flame graph of an element of the class "flame", and follows the pointer and the keys.

const ROW_HEIGHT = 20;
// Each direction has its own zoom, as a path of names. That of the other direction picks the stacks.
const UNZOOMED = {paths: [[], []]};

class FlameGraph {
  // `chosen` gives what the page has chosen, for Stacks.narrow.
  static async start(root, chosen) {
    return new FlameGraph(root, await Stacks.load(root.querySelector('.stacks')), chosen);
  }

  constructor(root, stacks, chosen) {
    Object.assign(this, {root, stacks, chosen, key: `flame-${root.dataset.type}`});
    this.find = (name) => root.querySelector(name);
    this.nodeOf = new WeakMap();
    this.find('.fold').disabled = !stacks.kinds.includes('own');
    this.listen();
    this.update();
    observers.push(() => this.update());
  }

  get options() { return {inverted: false, folded: false, asShares: false, ...UNZOOMED, ...state[this.key]}; }

  set(patch) { change({[this.key]: {...this.options, ...patch}}); }

  listen() {
    const frames = this.find('.frames'), search = this.find('.search');
    frames.onclick = ({target}) => this.nodeOf.has(target) && this.zoom(this.nodeOf.get(target));
    frames.onmouseover = ({target}) => this.describe(this.nodeOf.get(target) || this.zoomed);
    frames.onmouseleave = () => this.describe(this.zoomed);
    frames.onkeydown = (event) => {
      if (this.move(event.key)) event.preventDefault();
    };
    search.oninput = () => this.update();
    search.onkeydown = ({key, shiftKey}) => {
      if (key === 'Enter') this.goToMatch(shiftKey ? -1 : 1);
    };
    const actions = {
      invert: () => this.set({inverted: !this.options.inverted}),
      fold: () => this.set({folded: !this.options.folded, ...UNZOOMED}),
      shares: () => this.set({asShares: !this.options.asShares}),
      reset: () => this.reset(),
      next: () => this.goToMatch(1),
    };
    for (const [name, action] of Object.entries(actions)) this.find(`.${name}`).onclick = action;
    // Also when a hidden graph is shown. Drawing changes the height, so it waits for the next frame.
    new ResizeObserver(() => requestAnimationFrame(() => {
      if (frames.clientWidth !== this.drawnWidth) this.draw();
    })).observe(frames);
    document.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.takesKeys()) return;
      if (event.key === 'Escape' && this.reset()) event.preventDefault();
      if (event.target.matches('input, select')) return;
      const button = this.find({i: '.invert', f: '.fold', n: '.next'}[event.key] || '.none');
      button?.click();
      if (event.key === 'N') this.goToMatch(-1);
      if (event.key !== '/') return;
      event.preventDefault();
      search.focus();
    });
  }

  // The keys are for the graph that can be seen.
  takesKeys() {
    const {top, bottom} = this.root.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  // False if there was nothing to reset.
  reset() {
    if (this.find('.reset').disabled) return false;
    this.search('');
    this.set(UNZOOMED);
    return true;
  }

  search(text) {
    this.find('.search').value = text;
    this.update();
  }

  zoom(node) {
    const {inverted, paths} = this.options;
    this.set({paths: paths.with(+inverted, node.path)});
  }

  // Without zooming, so that it is seen among the rest.
  showWidestMatch() {
    const {value} = this.found ? this.tree.root.matches(this.found.codes).next() : {};
    if (!value) return;
    this.draw();
    this.point(value);
    this.scrollTo(value, 8);
  }

  // It zooms, so that a hairline becomes a frame.
  goToMatch(step) {
    if (!this.found) return;
    this.matches ??= {known: [], rest: this.tree.root.matches(this.found.codes), place: -1};
    const {known, rest} = this.matches;
    let place = Math.max(this.matches.place + step, 0);
    if (place === known.length) {
      const {value} = rest.next();
      if (value) known.push(value); else place = 0;
    }
    if (!known[place]) return;
    this.matches.place = place;
    this.zoom(known[place]);
    this.point(known[place]);
  }

  move(key) {
    const node = this.cursor, siblings = node.depth > this.zoomed.depth ? node.parent.children : [node];
    const target = {
      ArrowUp: () => node.parent,
      ArrowDown: () => node.depth < this.zoomed.depth ? this.tree.root.follow(this.zoomed.path.slice(0, node.depth + 1)) :
          node.children.reduce((widest, one) => widest?.width >= one.width ? widest : one, null),
      ArrowLeft: () => siblings[siblings.indexOf(node) - 1],
      ArrowRight: () => siblings[siblings.indexOf(node) + 1],
      Enter: () => (this.zoom(node), node),
      Backspace: () => (this.zoom(this.zoomed.parent || this.zoomed), node),
    }[key];
    if (target) this.point(target() || node);
    return !!target;
  }

  // Moves the keyboard's cursor.
  point(node) {
    this.cursor = node;
    this.describe(node);
    this.find('.cursor')?.classList.remove('cursor');
    const frame = this.frameOf.get(node);
    frame?.classList.add('cursor');
    frame?.scrollIntoView({block: 'nearest'});
  }

  update() {
    const {inverted, folded, asShares, paths} = this.options;
    const view = this.stacks.narrow(this.chosen()), text = this.find('.search').value;
    const inputs = JSON.stringify([view, inverted, folded, asShares, paths[+!inverted], text]);
    const isNew = inputs !== this.inputs;
    if (isNew) this.build(view, text);
    this.inputs = inputs;
    const zoomed = this.tree.root.follow(paths[+inverted]);
    if (zoomed === this.zoomed) return;
    this.cursor = this.zoomed = zoomed;
    this.find('.invert').setAttribute('aria-pressed', inverted);
    this.find('.fold').setAttribute('aria-pressed', folded);
    this.find('.shares').setAttribute('aria-pressed', asShares);
    this.find('.reset').disabled = paths.flat().length === 0 && text === '';
    this.draw();
    this.describe(zoomed);
    this.scrollTo(zoomed);
  }

  // The place in the last graph means nothing in this one.
  scrollTo({depth}, callers = 2) {
    this.find('.viewport').scrollTop = Math.max(depth - callers, 0) * ROW_HEIGHT;
  }

  build(view, text) {
    const {stacks} = this, {inverted, folded, asShares, paths} = this.options;
    const seen = stacks.seenIn(view);
    this.total = stacks.trie.leaves.reduce((sum, _, stack) => addSeen(sum, seen, stack), [0, 0, 0, 0]);
    this.asShares = asShares && !!view.before;
    this.view = view = this.asShares ? {...view, seconds: [this.total[BEFORE] || 1, this.total[AFTER] || 1]} : view;
    const trie = folded ? this.foldedTrie ??= stacks.trie.folded((name) => stacks.kinds[name] === 'own') : stacks.trie;
    const [Tree, Other] = inverted ? [CallerTree, CalleeTree] : [CalleeTree, CallerTree];
    const picked = paths[+!inverted];
    this.found = stacks.find(text);
    this.matches = null;
    this.tree = new Tree(trie, seen, view.seconds, Other.through(trie, picked), this.found ? stacks.having(this.found.codes) : []);
    this.rootName = picked.length === 0 ? 'all' : `the stacks of ${stacks.names[picked.at(-1)]}`;
    this.find('.matched').textContent = this.found ? this.spellMatched(seen) : '';
    this.find('.next').hidden = !(this.tree.root.matched > 0);
    this.find('.shares').hidden = !view.before;
    this.find('.scope').textContent = view.before ?
        `Before is ${view.beforeName}${view.name && `, and after is ${view.name}`}.` : view.name && `This shows ${view.name}.`;
    const legend = view.before ? [['more', 'more'], ['less', 'less'], ['other', 'within noise']] :
        [['own', 'own code'], ['library', 'libraries'], ['jdk', 'JDK']];
    this.find('.legend').replaceChildren(...legend.map(([kind, label]) => element('span', kind, label)));
    this.listChanges(seen);
  }

  // A stack counts once, however many of its frames match. The share is of all stacks.
  spellMatched(seen) {
    const whole = this.total[AFTER];
    const [least, most] = this.stacks.weightWith(this.found.codes, seen, this.view)
        .map((weight) => spellShare(Math.min(weight, whole), whole));
    const share = !this.found.isSure ? `at least ${least}` : least === most ? least : `between ${least} and ${most}`;
    return `Matched: ${share}${this.view.before ? ' of after' : ''}`;
  }

  // By the innermost own method, or the top frame of a stack that has none.
  listChanges(seen) {
    const {stacks} = this, {names, parents, leaves} = stacks.trie;
    const list = this.find('.changes');
    list.hidden = !this.view.before;
    if (list.hidden) return;
    const sites = new Int32Array(names.length);
    for (let frame = 1; frame < names.length; ++frame) {
      // What was merged away may have had the site.
      const isSite = stacks.kinds[names[frame]] === 'own' || stacks.names[names[frame]] === '[narrow frames]';
      const isMerged = stacks.isCoarse && stacks.names[names[parents[frame]]] === '[narrow frames]';
      sites[frame] = isSite && !isMerged ? frame : sites[parents[frame]];
    }
    const rows = ranked(stacks, seen, this.view, (stack) => names[sites[leaves[stack]] || leaves[stack]])
        .filter((row) => !row.isNoise);
    const column = (title, kind, some) => element('div', '', element('b', '', title), ...some.slice(0, 5).map((row) => {
      const button = element('button', '', element('span', kind, spellChange(row.before, row.after)), ` ${row.name} `,
          element('small', 'quiet', `${this.spellRate(row.before)} → ${this.spellRate(row.after)}`));
      button.onclick = () => this.search(row.name);
      return button;
    }), some.length === 0 ? element('p', 'quiet', 'Nothing beyond noise.') : '');
    list.replaceChildren(column('Grew', 'more', rows.filter((row) => row.after > row.before)),
        column('Shrank', 'less', rows.filter((row) => row.after < row.before)));
  }

  spellRate(rate) { return this.asShares ? spellShare(rate, 1) : `${spellAmount(rate, this.stacks.unit)}/s`; }

  nameOf(node) { return node.parent ? this.stacks.names[node.name] : this.rootName; }

  summary(node) {
    const {before, after} = node, {inverted, folded, paths} = this.options;
    // Where the middle of a stack was merged, its callers are not known.
    const isPart = this.stacks.isCoarse && (inverted ? node.depth > +!folded : paths[1].length > +!folded || folded && node.depth > 1);
    const lead = isPart ? 'at least ' : '';
    if (!this.view.before) return `${lead}${spellAmount(after, this.stacks.unit)}, ${spellShare(after, this.total[AFTER])}`;
    return `${lead}${this.spellRate(before)} before, ${this.spellRate(after)} after, ${spellChange(before, after)}` +
        (isWithinNoise(node.seen, this.view.seconds) ? ', within noise' : '');
  }

  describe(node) {
    this.find('.detail').replaceChildren(element('span', 'name', this.nameOf(node)), ': ', element('b', '', this.summary(node)));
  }

  paint(frame, node) {
    if (!this.view.before) return frame.classList.add(node.parent ? this.stacks.kinds[node.name] : 'other');
    if (isWithinNoise(node.seen, this.view.seconds)) return frame.classList.add('other');
    frame.classList.add(node.after > node.before ? 'more' : 'less');
    frame.style.setProperty('--strength', `${Math.round(15 + 85 * Math.abs(node.after - node.before) / node.width)}%`);
  }

  draw() {
    const frames = this.find('.frames');
    this.drawnWidth = frames.clientWidth;
    this.frameOf = new Map();
    const pixels = frames.clientWidth / (this.zoomed.width || 1);
    const drawn = document.createDocumentFragment();
    let deepest = 0;
    const add = (node, left, width) => {
      const frame = drawn.appendChild(element('div', 'frame')), name = this.nameOf(node);
      this.paint(frame, node);
      if (node.depth < this.zoomed.depth) frame.classList.add('above');
      if (this.found) frame.classList.add(this.found.codes.has(node.name) ? 'match' : node.matched > 0 ? 'near' : 'dimmed');
      frame.title = `${name}\n${this.summary(node)}`;
      // Where the whole name has no room, its class and method say the most.
      if (width > 24) frame.textContent = name.length * 6.5 > width ? name.split('.').slice(-2).join('.') : name;
      Object.assign(frame.style, {left: `${left}px`, width: `${width}px`, top: `${node.depth * ROW_HEIGHT}px`});
      this.nodeOf.set(frame, node);
      this.frameOf.set(node, frame);
      deepest = Math.max(deepest, node.depth);
    };
    for (let node = this.zoomed; node; node = node.parent) add(node, 0, frames.clientWidth);
    // By rows, so that a graph of very many frames loses only its deepest.
    const pending = [[this.zoomed, 0]];
    for (let [parent, left] of pending) {
      if (pending.length > 20000) break;
      for (const child of parent.children) {
        if (child.width * pixels >= 1) {
          add(child, left, child.width * pixels);
          pending.push([child, left]);
        }
        left += child.width * pixels;
      }
    }
    frames.replaceChildren(drawn);
    frames.style.height = `${(deepest + 1) * ROW_HEIGHT}px`;
    this.find('.deep').hidden = pending.length <= 20000;
    this.frameOf.get(this.cursor)?.classList.add('cursor');
  }
}
