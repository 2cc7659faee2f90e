// The console's alarms, the first cause first. Each stays until this browser has acknowledged it and it has ended.
"use strict";

const REMEMBERED_ALARMS = 1000;

class Alarms {
  constructor() {
    Object.assign(this, { known: new Map(), acknowledged: new Set(stored.get("acknowledged") ?? []), started: NaN });
  }

  /** Take in the console's log. The page keeps what an earlier console process told it. */
  hear({ alarms, started_s }, lastHeardMs) {
    if (known(this.started) && started_s !== this.started) {
      for (const alarm of this.known.values()) alarm.active = false;
      this.known.set(`${started_s}`, { since_s: lastHeardMs / 1000, text: "the console node stopped", active: false });
    }
    this.started = started_s;
    for (const alarm of alarms) this.known.set(`${started_s}/${alarm.number}`, alarm);
  }

  acknowledge(ids) {
    for (const id of ids) this.acknowledged.add(id);
    stored.set("acknowledged", [...this.acknowledged].slice(-REMEMBERED_ALARMS));
    this.show();
  }

  show() {
    // One line for an alarm that comes and goes.
    const lines = new Map();
    for (const [id, { since_s, text, active }] of [...this.known].sort(([, a], [, b]) => a.since_s - b.since_s)) {
      const isNew = !this.acknowledged.has(id);
      if (!isNew && !active) continue;
      const line = lines.get(text) ?? { since_s, text, ids: [] };
      lines.set(text, { ...line, active, isNew: isNew || line.isNew, ids: [...line.ids, id] });
    }
    const shown = [...lines.values()].sort((a, b) => Boolean(b.isNew) - Boolean(a.isNew));
    // Rewritten only on a change, or a screen reader would call it out at every poll.
    if (JSON.stringify(shown) === this.written) return;
    this.written = JSON.stringify(shown);
    byId("alarms").replaceChildren(...shown.map(({ since_s, text, active, isNew, ids }, rank) => {
      const item = element("li", "", isNew ? "new" : "");
      const lead = rank === 0 && shown[1]?.isNew ? "First: " : "";
      const words = `${lead}${text}${ids.length > 1 ? `, ${ids.length} times` : ""}${active ? "" : " (ended)"}`;
      item.append(element("span", words), element("time", `${say.clock(since_s, true)} UTC`));
      if (isNew) item.append(Object.assign(element("button", "Acknowledge"), { onclick: () => this.acknowledge(ids) }));
      return item;
    }));
  }
}
