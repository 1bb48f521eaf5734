// The stacks of a profile, as profile_data.cpp writes them, and their weights in any span.

const KINDS = ['other', 'jdk', 'library', 'own'];

// What is seen of a frame or a row: the amounts before and after, and the events that make them up.
const BEFORE = 0, AFTER = 1, EVENTS = 2, SEEN = 4;

// Frames are numbered from the root, which is 0, and each comes after its parent.
class Trie {
  parents = [0];
  names = [-1];
  // The last frame of each stack.
  leaves = [];

  add(parent, name) {
    this.parents.push(parent);
    return this.names.push(name) - 1;
  }

  // Each run of frames that are not own code becomes its first frame, which own code has called.
  folded(isOwn) {
    const trie = new Trie(), places = [0], known = new Map();
    for (let frame = 1; frame < this.names.length; ++frame) {
      const parent = places[this.parents[frame]], name = this.names[frame];
      const key = `${parent} ${name}`;
      if (parent > 0 && !isOwn(name) && !isOwn(trie.names[parent])) {
        places.push(parent);
      } else {
        if (!known.has(key)) known.set(key, trie.add(parent, name));
        places.push(known.get(key));
      }
    }
    trie.leaves = this.leaves.map((leaf) => places[leaf]);
    return trie;
  }

  // For each frame, whether it or one that has led to it passes the test.
  marks(test) {
    const marks = new Uint8Array(this.names.length);
    for (let frame = 1; frame < marks.length; ++frame) marks[frame] = marks[this.parents[frame]] || test(frame);
    return marks;
  }
}

class Stacks {
  static async load(script) {
    const {data, ...facts} = JSON.parse(script.textContent);
    const text = atob(data), packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) packed[i] = text.charCodeAt(i);
    const stream = new Response(packed).body.pipeThrough(new DecompressionStream('gzip'));
    return new Stacks(facts, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  constructor(facts, bytes) {
    Object.assign(this, facts);
    let at = 0;
    const number = () => {
      for (let sum = 0, scale = 1; ; scale *= 128) {
        sum += (bytes[at] & 127) * scale;
        if (bytes[at++] < 128) return sum;
      }
    };
    const several = (read) => Array.from({length: number()}, read);
    const decoder = new TextDecoder();
    this.kinds = [];
    this.names = several(() => {
      this.kinds.push(KINDS[number()]);
      const size = number();
      return decoder.decode(bytes.subarray(at, at += size));
    });
    this.trie = new Trie();
    const path = [0];
    this.trie.leaves = several(() => {
      path.length = number() + 1;
      for (let left = number(); left > 0; --left) path.push(this.trie.add(path.at(-1), number()));
      return path.at(-1);
    });
    // Four numbers each: the stack, the slot, the amount and the events.
    this.weights = [];
    this.trie.leaves.forEach((_, stack) => several(() => this.weights.push(stack, number(), number(), number())));
    this.lost = new Map(several(() => [number(), several(() => [number(), number()])]));
  }

  // What the page has chosen, in this profile's terms. A range of slots lacks its end. `before` is
  // null unless there is something to compare with.
  narrow({span, earlier, baseline} = {}) {
    const isWhole = !span || !this.hasSteps;
    const view = {
      after: isWhole ? [0, this.steps + 1] : span.steps,
      before: null,
      seconds: [1, isWhole ? this.seconds[AFTER] : span.seconds],
      name: isWhole ? (span ? 'the whole window' : '') : span.name,
    };
    if (earlier && !isWhole) {
      [view.before, view.seconds[BEFORE], view.beforeName] = [earlier.steps, earlier.seconds, earlier.name];
    } else if (baseline && this.compared) {
      [view.before, view.seconds[BEFORE], view.beforeName] = [[this.steps + 1, this.steps + 2], this.seconds[BEFORE], baseline];
    } else {
      view.seconds = [1, 1];
    }
    return view;
  }

  // SEEN numbers for each stack.
  seenIn({before, after}) {
    const seen = new Float64Array(SEEN * this.trie.leaves.length), weights = this.weights;
    [before, after].forEach((range, side) => {
      for (let i = 0; range && i < weights.length; i += 4) {
        if (weights[i + 1] < range[0] || weights[i + 1] >= range[1]) continue;
        seen[SEEN * weights[i] + side] += weights[i + 2];
        seen[SEEN * weights[i] + EVENTS + side] += weights[i + 3];
      }
    });
    return seen;
  }

  // Takes a part of a name, a method as findings and stack traces spell it, or a glob. Gives the
  // codes of the names, and whether no name that was lost can be among them.
  find(typed) {
    const pasted = typed.trim().replace(/^['"]|['"]$/g, '').replace(/^at /, '');
    const text = pasted.replace(/\(.*/, '').replace(/^[\w.@]+\//, '').trim().toLowerCase()
        .replace(/(\$\$lambda)[$/.].*(\.[^.]+)$/, '$1$2');
    if (text === '') return null;
    this.lowered ??= this.names.map((name) => name.toLowerCase());
    const those = (test) => new Set([...this.lowered.keys()].filter((code) => test(this.lowered[code])));
    const whole = those((name) => name === text || name === pasted.toLowerCase());
    if (whole.size > 0) return {codes: whole, isSure: true};
    const parts = text.replace(/[\\^$.+()[\]{}|]/g, '\\$&').replace(/::/g, '(::|\\.)');
    const glob = parts.replace(/\*+/g, '.*').replace(/\?/g, '.');
    // With parameters, the name of the method is whole.
    const end = glob !== parts || pasted.includes('(') ? '$' : '';
    // A glob starts at a package or a class.
    const pattern = new RegExp((glob !== parts ? '(^|\\.)' : '') + glob + end);
    return {codes: those((name) => pattern.test(name)), isSure: !this.hasLostNames};
  }

  // For each stack, whether it has one of these names.
  having(codes) {
    const marks = this.trie.marks((frame) => codes.has(this.trie.names[frame]));
    return this.trie.leaves.map((leaf) => marks[leaf]);
  }

  // The least and the most that the stacks with one of these names can weigh, after. The two differ
  // only if coarsening has taken several of the names from stacks.
  weightWith(codes, seen, {after}) {
    const kept = (some) => this.having(some).reduce((sum, has, stack) => sum + has * seen[SEEN * stack + AFTER], 0);
    const losses = [...codes].map((code) => [code, (this.lost.get(code) || [])
        .reduce((sum, [slot, amount]) => sum + (slot >= after[0] && slot < after[1] ? amount : 0), 0)])
        .filter(([, lost]) => lost > 0).sort((a, b) => b[1] - a[1]);
    const inTree = kept(codes);
    return [
      Math.max(inTree, ...losses.slice(0, 5).map(([code, lost]) => kept(new Set([code])) + lost)),
      losses.reduce((sum, [, lost]) => sum + lost, inTree),
    ];
  }
}

function addSeen(sum, seen, place) {
  for (let i = 0; i < SEEN; ++i) sum[i] += seen[SEEN * place + i];
  return sum;
}

// As IsWithinNoise in views/result/observation.cpp.
function isWithinNoise(seen, seconds) {
  const amount = seen[BEFORE] + seen[AFTER], events = seen[EVENTS + BEFORE] + seen[EVENTS + AFTER];
  if (!events || !amount) return true;
  const variance = (amount / events) ** 2 * (amount === events ? 1 : 2) * events / (seconds[BEFORE] * seconds[AFTER]);
  return Math.abs(seen[AFTER] / seconds[AFTER] - seen[BEFORE] / seconds[BEFORE]) <= 3 * Math.sqrt(variance);
}

// The sums of the stacks by keyOf(stack), as rates: the largest first, or the largest changes.
function ranked(stacks, seen, {before, seconds}, keyOf) {
  const sums = new Map();
  stacks.trie.leaves.forEach((_, stack) => {
    if (!seen[SEEN * stack + BEFORE] && !seen[SEEN * stack + AFTER]) return;
    const key = keyOf(stack);
    sums.set(key, addSeen(sums.get(key) || [0, 0, 0, 0], seen, stack));
  });
  return [...sums].map(([key, sum]) => ({
    name: stacks.names[key],
    before: sum[BEFORE] / seconds[BEFORE],
    after: sum[AFTER] / seconds[AFTER],
    isNoise: !!before && isWithinNoise(sum, seconds),
  })).sort((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before));
}
