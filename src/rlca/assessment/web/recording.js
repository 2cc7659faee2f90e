// The run that a report holds: unpacking it, and finding where everything was at a given time.
"use strict";

const UNKNOWN = -(2 ** 31);
const WAKE_S = 180;

function inflated(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** Undo `_packed` in report.py. */
async function unpack({ steps, deflated }) {
  const differences = new Int32Array(await inflated(deflated).arrayBuffer());
  const length = differences.length / steps.length;
  return Object.fromEntries(steps.map(([name, step], column) => {
    const values = new Float64Array(length);
    for (let row = 0, count = 0; row < length; row++) {
      count = (count + differences[column * length + row]) | 0;
      values[row] = count === UNKNOWN ? NaN : count * step;
    }
    return [name, values];
  }));
}

/** One row of `columns` as an object, its position carried `share` of the way to the next row's. */
function rowOf(columns, row, share) {
  const ship = {};
  for (const name in columns) ship[name] = columns[name][row];
  for (const name of share > 0 ? ["east_m", "north_m"] : []) {
    ship[name] += share * (columns[name][row + 1] - ship[name]) || 0;
  }
  return ship;
}

class Recording {
  static async load(data) {
    return new Recording(data, await unpack(data.entries), await unpack(data.sightings), (await inflated(data.progress).text()).split("\n"));
  }

  constructor(data, entries, sightings, progress) {
    Object.assign(this, { data, entries, sightings, progress, times: entries.elapsed_s });
    this.duration = this.times.at(-1) ?? 0;
    this.targets = new Map(data.targets.map((target) => [target.id, target]));
  }

  entryAt(elapsed) {
    return Math.max(firstIndex(this.times.length, (entry) => this.times[entry] > elapsed) - 1, 0);
  }

  clockAt(elapsed) {
    const entry = this.entryAt(elapsed);
    return this.times.length ? say.clock(this.entries.time_s[entry] + elapsed - this.times[entry], this.data.utc) : "–";
  }

  dateAt(elapsed) {
    if (!this.data.utc || !this.times.length) return `${this.clockAt(elapsed)} from the start`;
    return `${new Date(this.entries.time_s[this.entryAt(elapsed)] * 1000).toISOString().slice(0, 10)} ${this.clockAt(elapsed)} UTC`;
  }

  intentAt(elapsed) {
    const [entry, { intents }] = [this.entryAt(elapsed), this.data];
    const found = intents[firstIndex(intents.length, (i) => intents[i][0] > entry) - 1];
    if (!found || !known(this.entries.order_speed_mps[entry])) return null;
    const steers = this.data.steered.filter((change) => change <= entry).length % 2 === 1;
    return { words: found[1], target_id: found[2], guarded: found[3], steers, progress: this.progress[entry] };
  }

  ownAt(elapsed) {
    const entry = this.entryAt(elapsed);
    const { east_m: east, north_m: north } = this.entries;
    if (!known(east[entry])) return null;
    const own = rowOf(this.entries, entry, (elapsed - this.times[entry]) / (this.times[entry + 1] - this.times[entry]));
    const trails = [{ east, north, from: entry, to: east.length, faint: true }, { east, north, from: 0, to: entry + 1 }];
    return Object.assign(own, { length_m: this.data.own_length_m, trails });
  }

  /** A target, or null while she is not tracked. With `whole` she has her whole track, else a short wake. */
  targetAt({ id, label, known_length_m, rows: [first, end] }, elapsed, whole) {
    const { entry, east_m: east, north_m: north } = this.sightings;
    const timeOf = (row) => this.times[entry[row]];
    const rowAt = (time) => first + firstIndex(end - first, (i) => timeOf(first + i) > time) - 1;
    const row = rowAt(elapsed);
    if (row < first) return null;
    const [age, gap] = [elapsed - timeOf(row), row + 1 < end ? timeOf(row + 1) - timeOf(row) : Infinity];
    const goesOn = gap <= this.data.longest_gap_s;
    if (!goesOn && age >= 1) return null;
    const trails = whole
      ? [{ east, north, from: row, to: end, faint: true }, { east, north, from: first, to: row + 1 }]
      : [{ east, north, from: Math.max(rowAt(elapsed - WAKE_S), first), to: row + 1, faint: true }];
    const ship = rowOf(this.sightings, row, goesOn ? age / gap : 0);
    return Object.assign(ship, { id, label, trails, assumed: known_length_m === null || Math.abs(ship.length_m - known_length_m) > 1 });
  }

  /** `value(target, own)` at every entry, null where she is not tracked. */
  series(target, value) {
    return Array.from(this.times, (elapsed, entry) => {
      const ship = this.targetAt(target, elapsed, true);
      return ship && !ship.lost ? value(ship, rowOf(this.entries, entry, 0)) : null;
    });
  }
}
