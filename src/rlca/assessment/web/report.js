// A report's controls: one moment in time, shown by the chart, the readouts, the timeline and the panels.
"use strict";

function save(name, blob) {
  const link = Object.assign(element("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  URL.revokeObjectURL(link.href);
}

const LONG_RUN_M = 5000;
const LEGIBLE_PASS_PX = 25;

class Report {
  constructor(recording) {
    Object.assign(this, { recording, data: recording.data, elapsed: 0, selected: 0, playing: false, current: null });
    this.events = [...byId("timeline").children];
    // The header wraps, and the chart with its controls takes what is left of the first screen.
    const fitScreen = () => document.body.style.setProperty("--above", `${document.querySelector(".bridge").offsetTop}px`);
    addEventListener("resize", fitScreen);
    fitScreen();
    const chart = layChart(this.data.chart);
    this.plans = this.data.plans.map((plan) => this.fromTheBoat({ ...plan, chart }));
    this.chart = new Chart(() => this.fit(), (id) => this.select(id));
    this.panels = new Panels(recording, (elapsed) => this.seek(elapsed));
    this.listen();
    this.select(0);
    this.fit();
    this.drawMarks();
    // Open on the moment that matters most.
    const closest = recording.targets.get(this.data.featured[0])?.closest;
    this.seek(closest?.elapsed_s ?? recording.duration);
    const { width, pxPerM } = this.chart;
    if (closest && width / pxPerM > LONG_RUN_M && closest.range_m * pxPerM < LEGIBLE_PASS_PX) this.closeUp(closest.own, closest.range_m);
  }

  listen() {
    const scrub = Object.assign(byId("scrub"), { max: this.recording.duration });
    scrub.oninput = () => this.seek(scrub.valueAsNumber);
    byId("play").onclick = () => this.play(!this.playing);
    byId("save-png").onclick = () => this.picture().toBlob((blob) => save(`${this.data.title}.png`, blob));
    byId("save-csv").onclick = () => save(`${this.data.title}.csv`, new Blob(["\ufeff", this.data.csv], { type: "text/csv" }));
    onPick("traffic", ({ target }) => this.select(+target === this.selected ? 0 : +target));
    onPick("timeline", ({ target, elapsed }, line) => {
      this.chosen = line;
      this.goTo(+target, +elapsed);
    });
    onPick("verdicts", ({ target }) => {
      this.goTo(+target, this.recording.targets.get(+target).closest?.elapsed_s ?? this.elapsed);
      scrollTo({ top: 0 });
    });
    addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step && !event.altKey && !event.target.matches("select")) this.seek(this.elapsed + step * (event.shiftKey ? 10 : 1));
      else if (event.key === " " && !event.target.matches("button, select")) this.play(!this.playing);
      else return;
      event.preventDefault();
    });
    for (const change of ["resize", "theme"]) addEventListener(change, () => this.drawMarks());
  }

  /** The chart as it stands, under its title and time. */
  picture() {
    const [source, barPx] = [this.chart.canvas, 50];
    const canvas = Object.assign(element("canvas"), { width: source.width, height: source.height + barPx * devicePixelRatio });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: theme.colour("card") });
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(source, 0, barPx * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { fillStyle: theme.colour("ink"), font: FONT.replace("13px", "16px") });
    pen.fillText(`${this.data.title}: ${byId("outcome").textContent}`, 12, 21, this.chart.width - 24);
    pen.font = FONT;
    pen.fillText(this.recording.dateAt(this.elapsed), 12, 41);
    return canvas;
  }

  /** Frame a place, with room for a ship that is `range` off. */
  closeUp([east, north], range) {
    const reach = Math.max(1.3 * range, 600);
    this.chart.fit([[east - reach, north - reach], [east + reach, north + reach]]);
    this.chart.zoom(1);
  }

  /** The first leg starts where the boat does. */
  fromTheBoat(plan) {
    const { east_m, north_m } = this.recording.entries;
    const first = east_m.findIndex((east, entry) => entry >= plan.entry && known(east));
    return { ...plan, way: first >= 0 && !plan.chart ? [[east_m[first], north_m[first]], ...plan.route] : [] };
  }

  /** Frame our own track and the passes that matter; without an own ship, all the traffic. */
  fit() {
    const { entries, sightings } = this.recording;
    // A shore feed has a few wild positions, which would shrink the rest to a dot.
    const middle = (values) => [0.02, 0.98].map((share) => values.slice().sort()[Math.floor(share * values.length)]);
    const ships = entries.east_m.some(known) ? entries : { east_m: middle(sightings.east_m), north_m: middle(sightings.north_m) };
    const near = this.passes.map((pass) => pass.target);
    this.chart.fit([...Array.from(ships.east_m, (east, i) => [east, ships.north_m[i]]), ...near]);
    this.chart.follow(false);
  }

  select(id) {
    this.selected = this.recording.targets.has(id) ? id : 0;
    this.colours = new Map(this.data.featured.map((featured, rank) => [featured, `t${rank}`]));
    if (this.selected && !this.colours.has(id)) this.colours.set(id, "picked");
    this.passes = [...this.colours].flatMap(([shown, colour], rank) => {
      const { closest } = this.recording.targets.get(shown);
      const matters = closest && (rank === 0 || shown === id || closest.is_marked);
      return matters ? { ...closest, colour, words: say.distance(closest.range_m) + (closest.still_closing ? ", closing" : "") } : [];
    });
    for (const row of [...byId("verdicts").rows, ...this.events]) {
      const colour = this.colours.get(+row.dataset.target);
      row.style.setProperty("--swatch", colour ? `var(--${colour})` : "");
      if (row.cells) row.classList.toggle("selected", +row.dataset.target === this.selected);
    }
    this.panels.show([...this.colours].map(([shown, colour]) => [this.recording.targets.get(shown), colour]));
    this.seek(this.elapsed);
  }

  /** Show a target at a time, and bring her into view. */
  goTo(id, elapsed) {
    this.elapsed = elapsed;
    this.select(id);
    const { own, targets } = this.chart.scene;
    const ships = [own, targets.find((target) => target.id === id)].filter(Boolean);
    if (ships.some((ship) => !this.chart.inView(this.chart.x(ship.east_m), this.chart.y(ship.north_m), -20))) {
      this.chart.fit(ships.map((ship) => [ship.east_m, ship.north_m]));
      this.chart.zoom(0.6);
    }
  }

  play(on) {
    this.playing = on;
    byId("play").textContent = on ? "Pause" : "Play";
    cancelAnimationFrame(this.frame);
    if (!on) return;
    if (this.elapsed >= this.recording.duration) this.elapsed = 0;
    let before;
    const advance = (now) => {
      this.seek(this.elapsed + ((now - (before ?? now)) / 1000) * byId("rate").value);
      before = now;
      if (this.elapsed >= this.recording.duration) this.play(false);
      else this.frame = requestAnimationFrame(advance);
    };
    this.frame = requestAnimationFrame(advance);
  }

  seek(wanted) {
    const { recording } = this;
    const elapsed = (this.elapsed = clamp(wanted, 0, recording.duration));
    const entry = recording.entryAt(elapsed);
    const plan = this.plans.findLast((each) => each.entry <= entry) ?? this.plans[0];
    const planned = this.data.planned.findLast(([from]) => plan.entry <= from && from <= entry)?.[1];
    const waters = { ...plan, way: planned ?? plan.way, work: { ...this.data.work, moment: entry, boat: recording.ownAt(elapsed) } };
    const intent = recording.intentAt(elapsed);
    const scene = { own: recording.ownAt(elapsed), targets: [], passes: this.passes, waters, selected: this.selected, served: intent?.target_id };
    for (const target of recording.targets.values()) {
      const colour = this.colours.get(target.id);
      const ship = recording.targetAt(target, elapsed, Boolean(colour));
      if (ship) scene.targets.push(Object.assign(ship, { colour: colour ?? (inDistress(ship) ? "danger" : ship.id === scene.served ? "warning" : "other") }));
    }
    this.chart.draw(scene);
    showConning(scene, intent);
    this.panels.seek(elapsed);
    byId("scrub").value = elapsed;
    byId("clock").textContent = recording.clockAt(elapsed);
    this.markCurrentEvent();
  }

  markCurrentEvent() {
    // Several lines may share a moment.
    const isChosen = Math.abs(this.chosen?.dataset.elapsed - this.elapsed) < 0.1;
    const current = isChosen ? this.chosen : this.events[firstIndex(this.events.length, (i) => +this.events[i].dataset.elapsed > this.elapsed + 0.01) - 1];
    if (current === this.current) return;
    this.current?.classList.remove("now");
    current?.classList.add("now");
    this.current = current;
    const list = byId("timeline");
    const top = (current?.offsetTop ?? 0) - list.scrollTop;
    if (top < 0 || top > list.clientHeight - 40) list.scrollTop += top - list.clientHeight / 2;
  }

  /** A tick above the scrubber for each event, the grave ones last and so on top. */
  drawMarks() {
    const canvas = byId("marks");
    Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
    const pen = canvas.getContext("2d");
    for (const [kind, colour] of Object.entries({ order: "other", advice: "other", passed: "good", replay: "limit", guard: "warning", fault: "danger", danger: "danger" })) {
      pen.fillStyle = theme.colour(colour);
      for (const event of this.events.filter((each) => each.className.startsWith(kind))) {
        pen.fillRect(Math.round((event.dataset.elapsed / this.recording.duration) * (canvas.width - 2)), colour === "other" ? 4 : 0, 2, 9);
      }
    }
  }
}

Recording.load(JSON.parse(byId("data").textContent)).then((recording) => {
  window.report = new Report(recording);
});
