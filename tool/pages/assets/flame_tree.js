// The tree that a flame graph draws, in either direction. A node finds its children when they are
// first asked for.

class FlameNode {
  // `matched` is how much of its width is from stacks that the search has found.
  constructor(tree, parent, name, seen, matched, source) {
    Object.assign(this, {tree, parent, name, seen, matched, source});
    this.depth = parent ? parent.depth + 1 : 0;
    // In a comparison these are for a second, and a frame is as wide as both together.
    this.before = seen[BEFORE] / tree.seconds[BEFORE];
    this.after = seen[AFTER] / tree.seconds[AFTER];
    this.width = this.before + this.after;
  }

  get children() { return this.known ??= this.tree.childrenOf(this).filter((child) => child.width > 0); }

  // The names that lead to it from the root.
  get path() {
    const path = [];
    for (let node = this; node.parent; node = node.parent) path.push(node.name);
    return path.reverse();
  }

  // As far as the path goes on in this tree.
  follow(path) {
    let node = this;
    for (const name of path) {
      const child = node.children.find((one) => one.name === name);
      if (!child) break;
      node = child;
    }
    return node;
  }

  // The outermost frames with one of these names, the widest first.
  * matches(codes) {
    for (const pending = [this]; pending.length > 0;) {
      const node = pending.pop();
      if (codes.has(node.name)) {
        yield node;
        continue;
      }
      for (const child of node.children.filter((one) => one.matched > 0)) {
        pending.splice(pending.findLastIndex((one) => one.matched < child.matched) + 1, 0, child);
      }
    }
  }
}

// From the bottom of the stacks. Both trees take those stacks whose `isShown` is set.
class CalleeTree {
  constructor(trie, seen, seconds, isShown, isMatched) {
    const count = trie.names.length;
    Object.assign(this, {trie, seconds});
    this.seen = new Float64Array(SEEN * count);
    this.matched = new Float64Array(count);
    this.firstChild = new Int32Array(count);
    this.nextSibling = new Int32Array(count);
    trie.leaves.forEach((leaf, stack) => {
      if (!isShown[stack]) return;
      for (let i = 0; i < SEEN; ++i) this.seen[SEEN * leaf + i] += seen[SEEN * stack + i];
      if (isMatched[stack]) this.matched[leaf] += widthOf(seen, stack, seconds);
    });
    for (let frame = count - 1; frame > 0; --frame) {
      const parent = trie.parents[frame];
      for (let i = 0; i < SEEN; ++i) this.seen[SEEN * parent + i] += this.seen[SEEN * frame + i];
      this.matched[parent] += this.matched[frame];
      this.nextSibling[frame] = this.firstChild[parent];
      this.firstChild[parent] = frame;
    }
    this.root = this.nodeAt(0, null);
  }

  nodeAt(frame, parent) {
    const seen = this.seen.subarray(SEEN * frame, SEEN * (frame + 1));
    return new FlameNode(this, parent, this.trie.names[frame], seen, this.matched[frame], frame);
  }

  // In the order of their names.
  childrenOf(node) {
    const children = [];
    for (let frame = this.firstChild[node.source]; frame; frame = this.nextSibling[frame]) {
      children.push(this.nodeAt(frame, node));
    }
    return children.sort((a, b) => a.name - b.name);
  }

  // For each stack, whether it starts with these names.
  static through(trie, path) {
    let frame = 0;
    for (const name of path) {
      const parent = frame;
      do frame = trie.names.indexOf(name, frame + 1); while (frame > 0 && trie.parents[frame] !== parent);
      if (frame < 0) break;
    }
    const marks = trie.marks((one) => one === frame);
    return trie.leaves.map((leaf) => frame === 0 || marks[leaf]);
  }
}

// From their top. A node's source is pairs of a stack and its next frame.
class CallerTree {
  constructor(trie, seen, seconds, isShown, isMatched) {
    Object.assign(this, {trie, seen, seconds, isMatched});
    const pairs = [];
    trie.leaves.forEach((leaf, stack) => isShown[stack] && widthOf(seen, stack, seconds) > 0 && pairs.push(stack, leaf));
    this.root = this.nodeOf(null, -1, pairs);
  }

  nodeOf(parent, name, pairs) {
    const sum = [0, 0, 0, 0];
    let matched = 0;
    for (let i = 0; i < pairs.length; i += 2) {
      addSeen(sum, this.seen, pairs[i]);
      if (this.isMatched[pairs[i]]) matched += widthOf(this.seen, pairs[i], this.seconds);
    }
    return new FlameNode(this, parent, name, sum, matched, pairs);
  }

  // The widest first.
  childrenOf(node) {
    const groups = new Map(), {names, parents} = this.trie, pairs = node.source;
    for (let i = 0; i < pairs.length; i += 2) {
      const frame = pairs[i + 1];
      if (frame === 0) continue;
      if (!groups.has(names[frame])) groups.set(names[frame], []);
      groups.get(names[frame]).push(pairs[i], parents[frame]);
    }
    node.source = null;
    return [...groups].map(([name, some]) => this.nodeOf(node, name, some))
        .sort((a, b) => b.width - a.width || a.name - b.name);
  }

  // For each stack, whether it ends with these names, which go from the top.
  static through(trie, path) {
    return trie.leaves.map((frame) => path.every((name) => {
      const fits = trie.names[frame] === name;
      frame = trie.parents[frame];
      return fits;
    }));
  }
}

function widthOf(seen, stack, seconds) {
  return seen[SEEN * stack + BEFORE] / seconds[BEFORE] + seen[SEEN * stack + AFTER] / seconds[AFTER];
}
