// Draws the flame graph in each element of the class "flame", from the JSON inside it.
// Names from the recording only ever become text nodes.
'use strict';

const ROW_HEIGHT = 20;
const NEUTRAL = 'var(--neutral)';
const tint = (hue, saturation) => `hsl(${hue} ${saturation}% var(--lightness))`;
const JDK = tint(205, 45), APPLICATION = tint(32, 78), MORE = tint(4, 80), LESS = tint(215, 80);

function spellAmount(amount, unit) {
  const scales = {
    nanoseconds: [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']],
    bytes: [[2 ** 40, 'TB'], [2 ** 30, 'GB'], [2 ** 20, 'MB'], [2 ** 10, 'kB'], [1, 'bytes']],
  }[unit] || [[1, unit]];
  const [size, name] = scales.find(([least]) => amount >= least) || scales.at(-1);
  return `${(amount / size).toLocaleString('en-US', {maximumFractionDigits: 2})} ${name}`;
}

const spellShare = (part, whole) => `${(100 * part / (whole || 1)).toFixed(2)}%`;

// In a comparison the weights are for a second, and a frame is as wide as both together.
function makeNode(data, name, [after, before = 0, noise = 0], parent) {
  [before, after] = [before / data.seconds[0], after / data.seconds[1]];
  const depth = parent ? parent.depth + 1 : 0;
  return {name, before, after, noise, width: before + after, parent, depth, children: []};
}

function makeTree(data, {nodes}) {
  const path = [makeNode(data, 'all', data.total, null)];
  const stride = 2 + data.total.length;
  for (let at = 0; at < nodes.length; at += stride) {
    const parent = path[nodes[at + 1]];
    const node = makeNode(data, data.names[nodes[at]], nodes.slice(at + 2, at + stride), parent);
    parent.children.push(node);
    path[node.depth] = node;
  }
  return path[0];
}

class FlameGraph {
  constructor(element) {
    this.find = (name) => element.querySelector(name);
    this.data = JSON.parse(this.find('script').textContent);
    this.nodeOf = new WeakMap();
    this.listen();
    const legend = this.data.compared ?
        [['more', MORE], ['less', LESS], ['within noise', NEUTRAL]] :
        [['application', APPLICATION], ['JDK', JDK]];
    for (const [label, colour] of legend) {
      const key = this.find('.legend').appendChild(document.createElement('span'));
      key.textContent = label;
      key.style.background = colour;
    }
    this.show(false);
  }

  listen() {
    const frames = this.find('.frames'), search = this.find('.search');
    frames.onclick = ({target}) => this.zoom(this.nodeOf.get(target) || this.zoomed);
    frames.onmouseover = ({target}) => this.describe(this.nodeOf.get(target) || this.zoomed);
    frames.onmouseleave = () => this.describe(this.zoomed);
    search.oninput = () => this.draw();
    this.find('.invert').onclick = () => this.show(!this.inverted);
    this.find('.reset').onclick = () => this.zoom(this.root);
    // Also when a hidden graph is shown. Drawing changes the height, so it waits for the next frame.
    new ResizeObserver(() => requestAnimationFrame(() => {
      if (frames.clientWidth !== this.drawnWidth) this.draw();
    })).observe(frames);
    addEventListener('keydown', (event) => {
      if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!this.isInSight()) return;
      if (event.key === 'Escape') this.zoom(this.root);
      if (event.key === 'i') this.show(!this.inverted);
      if (event.key !== '/') return;
      event.preventDefault();
      search.focus();
    });
  }

  // The keys are for the graph that can be seen.
  isInSight() {
    const {top, bottom} = this.find('.viewport').getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  show(inverted) {
    this.inverted = inverted;
    this.tree = inverted ? this.data.inverted : this.data.normal;
    this.root = makeTree(this.data, this.tree);
    this.find('.invert').setAttribute('aria-pressed', inverted);
    this.find('.omitted').hidden = this.tree.whole;
    this.zoom(this.root);
  }

  zoom(node) {
    this.zoomed = node;
    this.find('.reset').disabled = node === this.root;
    this.draw();
    this.describe(node);
  }

  summary({before, after, noise}) {
    const spell = (amount) => spellAmount(amount, this.data.unit);
    if (!this.data.compared) return `${spell(after)}, ${spellShare(after, this.root.after)}`;
    const change = before ? `${after < before ? '' : '+'}${spellShare(after - before, before)}` : 'new';
    return `${spell(before)}/s before, ${spell(after)}/s after, ${change}` +
        (noise ? ', within noise' : '');
  }

  describe(node) {
    this.find('.detail').textContent = `${node.name}: ${this.summary(node)}`;
  }

  colourOf(node) {
    if (this.data.compared) return node.noise ? NEUTRAL : (node.after > node.before ? MORE : LESS);
    if (!node.parent || node.name.startsWith('[')) return NEUTRAL;
    return /^(java|javax|jdk|sun)\./.test(node.name) ? JDK : APPLICATION;
  }

  draw() {
    const frames = this.find('.frames');
    const wanted = this.find('.search').value.toLowerCase();
    const matches = (node) => wanted !== '' && !!node.parent && node.name.toLowerCase().includes(wanted);
    this.drawnWidth = frames.clientWidth;
    const pixels = frames.clientWidth / (this.zoomed.width || 1);
    const drawn = document.createDocumentFragment();
    let deepest = 0;
    const add = (node, left, width) => {
      const frame = drawn.appendChild(document.createElement('div'));
      frame.className = 'frame';
      frame.classList.toggle('above', node.depth < this.zoomed.depth);
      frame.classList.toggle('match', matches(node));
      frame.title = `${node.name}\n${this.summary(node)}`;
      // Where the whole name has no room, its class and method say the most.
      const isShort = node.name.length * 6.5 > width;
      if (width > 24) frame.textContent = isShort ? node.name.split('.').slice(-2).join('.') : node.name;
      Object.assign(frame.style, {
        left: `${left}px`,
        width: `${width}px`,
        top: `${node.depth * ROW_HEIGHT}px`,
        background: this.colourOf(node),
      });
      this.nodeOf.set(frame, node);
      deepest = Math.max(deepest, node.depth);
    };
    for (let node = this.zoomed; node; node = node.parent) add(node, 0, frames.clientWidth);
    for (const pending = [[this.zoomed, 0]]; pending.length > 0;) {
      let [parent, left] = pending.pop();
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
    this.find('.matched').textContent = wanted === '' ? '' : this.spellMatched(matches);
  }

  // A stack counts once, however many of its frames match.
  spellMatched(matches) {
    let sum = 0;
    for (const pending = [this.root]; pending.length > 0;) {
      const node = pending.pop();
      if (matches(node)) sum += node.after;
      else for (const child of node.children) pending.push(child);
    }
    return `Matched: ${this.tree.whole ? '' : 'at least '}${spellShare(sum, this.root.after)}` +
        (this.data.compared ? ' of after' : '');
  }
}

for (const element of document.querySelectorAll('.flame')) new FlameGraph(element);
