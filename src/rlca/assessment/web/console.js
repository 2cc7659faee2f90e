// The live console. Ages count on between answers, so that old data can never pass for new.
"use strict";

const POLL_MS = 400;
const SILENT_S = 6;
const LINK_SILENT_S = 60; // An AIS receiver on an empty sea says little.
const RECKONED_S = 40; // A moving target reports at least every 30 s.
const STEADY_VIEW_MS = 8000;
const WAKE_POINTS = { own: 900, target: 180 };
const REACHES_M = [300, 500, ...[0.4, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6].map((miles) => miles * RLCA.mile_m)];
const MODE_GRADES = { engaged: "good", holding: "good", trial: "warning", stopped: "warning", fault: "danger" };
const GRADE_WORDS = { danger: "Fault", warning: "Warn", unknown: "Quiet", good: "OK" };
const NO_WATERS = { route: [], outline: [], keep_out: [] };

const ask = async (path) => JSON.parse(await (await fetch(path, { signal: AbortSignal.timeout(path === "state" ? 2000 : 20000) })).text(), (_, value) => value ?? NaN);

class Console {
  constructor() {
    Object.assign(this, { state: { health: [], nodes: {} }, heardMs: -Infinity, selected: 0, waters: NO_WATERS });
    Object.assign(this, { wakes: new Map(), last: null, reach: NaN, suitedMs: 0, alarms: new Alarms() });
    this.chart = new Chart(() => this.frame(true), (id) => this.select(id));
    this.chart.follow(true);
    onPick("traffic", ({ target }) => this.select(+target === this.selected ? 0 : +target));
    setInterval(() => this.show(), 1000);
    addEventListener("visibilitychange", () => this.show());
    this.poll();
  }

  async poll() {
    const askedMs = Date.now();
    try {
      const state = await ask("state");
      if (state.run !== (this.state.run ?? state.run)) return location.reload(); // Another graph has this address now.
      this.alarms.hear(state, this.heardMs);
      Object.assign(this, { state, heardMs: askedMs });
      this.fetchWaters(`${state.started_s}/${state.edition}`);
    } catch {
      // No answer: the ages run on, and the page goes stale.
    }
    setTimeout(() => this.poll(), POLL_MS);
    this.show();
  }

  /** They are large, so they are asked for only when they have changed. */
  async fetchWaters(edition) {
    if (edition === this.edition) return;
    this.edition = edition;
    try {
      const waters = await ask("waters");
      if (edition === this.edition) this.waters = { ...waters, chart: layChart(waters.chart) };
    } catch {
      this.edition = "";
    }
  }

  /** By the date and not performance.now(), which stands still while a laptop sleeps. */
  age(part) { return part ? part.age_s + Math.abs(Date.now() - this.heardMs) / 1000 : Infinity; }

  select(id) {
    this.selected = id;
    this.show();
  }

  /** Keep the boat in the middle, with the most urgent targets in view unless that would pile up the near ones. */
  frame(asked) {
    const { own, targets, served } = this.chart.scene ?? {};
    if (!own) return;
    const nearest = Math.min(...targets.filter((ship) => ship.status !== RLCA.statuses.mark).map((ship) => rangeOf(ship, own)));
    const widest = Math.max(900, 3.5 * nearest);
    const urgent = byUrgency(own, targets, served).filter((ship, rank) => rank < 1 || ship.colour !== "other").slice(0, 3);
    const wanted = Math.max(400, ...urgent.map((ship) => Math.min(rangeOf(ship, own), ship.colour === "other" ? 2 * RLCA.mile_m : Infinity, widest)));
    const reach = REACHES_M.find((step) => step >= wanted) ?? REACHES_M.at(-1);
    if (asked || !known(this.reach) || reach === this.reach || Date.now() - this.suitedMs > STEADY_VIEW_MS) {
      Object.assign(this, { reach, suitedMs: Date.now() });
    }
    this.chart.fit([-this.reach, this.reach].map((side) => [own.east_m + side, own.north_m + side]));
    if (asked) this.chart.follow(true);
  }

  /** Each ship's recent positions, which this page alone keeps. A line is drawn only where the page saw her go. */
  extendWakes({ own, targets, frame }) {
    const { last } = this;
    if (own.time_s === last?.own.time_s) return;
    const elapsed = own.time_s - last?.own.time_s;
    const before = frame === last?.frame && elapsed > 0 && Date.now() - last.seenMs < 1000 * STALE_S ? this.wakes : new Map();
    this.last = { own, frame, seenMs: Date.now() };
    this.wakes = new Map([own, ...targets].map((ship) => {
      const wake = before.get(ship.id);
      const leapt = wake && Math.hypot(ship.east_m - wake.east.at(-1), ship.north_m - wake.north.at(-1)) > 50 + 2 * elapsed * speedOf(ship);
      const { east, north } = wake && !leapt ? wake : { east: [], north: [] };
      const most = ship === own ? WAKE_POINTS.own : WAKE_POINTS.target;
      const guessed = ship.lost || ship.fix_age_s > STALE_S || this.isReckoned(ship);
      return [ship.id, guessed ? { east: [], north: [] } : { east: [...east, ship.east_m].slice(-most), north: [...north, ship.north_m].slice(-most) }];
    }));
  }

  isReckoned(target) { return target.age_s > RECKONED_S && speedOf(target) > 1; }

  /** For how long no link has carried anything. It is 0 where nothing says. */
  deafness() {
    const { sensors } = this.state;
    const ages = sensors ? [sensors.fix, sensors.heading, ...sensors.links.map(([, age]) => age)].filter(known) : [];
    return ages.length ? Math.min(...ages) : 0;
  }

  scene(intent) {
    const { picture } = this.state;
    const served = intent?.target_id;
    const scene = { own: null, targets: [], passes: [], waters: { ...this.waters, way: [], work: { ...this.state.work, moment: Infinity } }, selected: this.selected, served, rings: true };
    if (!picture) return scene;
    this.extendWakes(picture);
    const withWake = (ship, faint) => {
      const wake = this.wakes.get(ship.id) ?? { east: [], north: [] };
      return { ...ship, trails: [{ ...wake, from: 0, to: wake.east.length, faint }] };
    };
    const isDeaf = this.deafness() > STALE_S;
    scene.own = { ...withWake(picture.own, false), order_yaw_rad: intent?.steers ? intent.order_yaw_rad : NaN };
    if (this.state.sensors && !(this.state.sensors.heading <= STALE_S)) scene.own.yaw_rad = NaN; // She is drawn along her course.
    scene.targets = picture.targets.map((ship) => ({ ...withWake(ship, true), colour: this.colour(ship, served), reckoned: isDeaf || this.isReckoned(ship) }));
    const ahead = ["hold", "home"].includes(intent?.task) ? [] : this.waters.route.slice(intent?.waypoint ?? 0);
    const straight = this.waters.chart ? [] : [[picture.own.east_m, picture.own.north_m], ...ahead];
    scene.waters.way = this.state.planned.length ? this.state.planned : straight;
    for (const target of byUrgency(scene.own, scene.targets, served).filter((ship) => ship.colour !== "other" && approachOf(ship, scene.own)[1] > 0).slice(0, 3)) {
      const [cpa, tcpa] = approachOf(target, scene.own);
      const then = (ship) => [ship.east_m + ship.v_east_mps * tcpa, ship.north_m + ship.v_north_mps * tcpa];
      scene.passes.push({ own: then(scene.own), target: then(target), colour: target.colour, words: `CPA ${say.distance(cpa)}` });
    }
    return scene;
  }

  /** Red: in distress, or a role and on course to pass too close. Amber: a role, or the reason for our order. */
  colour(target, served) {
    if (inDistress(target) || endangers(target)) return "danger";
    if (target.role || target.id === served) return "warning";
    return target.id === this.selected ? "picked" : "other";
  }

  /** The present decision, if there is one. Only a helm that is heard to steer, or a simulator, obeys it. */
  intent() {
    const { intent, helm, nodes, picture } = this.state;
    if (this.age(intent) > STALE_S) return null;
    const label = picture?.targets.find((target) => target.id === intent.target_id)?.label;
    const steers = helm ? this.age(helm) <= STALE_S && helm.steers : Boolean(nodes.simulator);
    return { ...intent, steers, words: label ? intent.about_name.join(label) : intent.reason };
  }

  show() {
    const { picture, helm, sensors, nodes } = this.state;
    const [age, deafness] = [this.age(picture), this.deafness()];
    const unheard = this.age({ age_s: 0 }) > STALE_S;
    const cause = unheard ? "no answer from the console" : "no new picture";
    const banner = !picture ? `No data: ${cause}` : age > STALE_S ? `STALE: ${cause}. This is ${say.duration(age)} old.`
      : deafness > STALE_S ? `NO INPUT for ${say.duration(deafness)}. Every position is dead reckoning.` : "";
    document.body.classList.toggle("stale", Boolean(banner));
    byId("stale").textContent = banner;
    const state = age > STALE_S ? "stale" : banner || picture.own.fix_age_s > STALE_S ? "dead reckoning" : "live";
    Object.assign(byId("age"), { textContent: state, className: state === "live" ? "" : "doubt" });
    byId("time").textContent = picture?.clock ?? "–";

    const intent = this.intent();
    this.chart.scene = this.scene(intent);
    if (this.chart.framed) this.frame(false);
    this.chart.draw();
    const silence = (seconds, never) => (!sensors || seconds <= STALE_S ? "" : known(seconds) ? `lost ${say.duration(seconds)}` : never);
    showConning(this.chart.scene, intent, { heading: silence(sensors?.heading, "no compass"), rudder: silence(sensors?.rudder, "no sensor") });

    const helmAlive = this.age(helm) <= STALE_S;
    byId("mode").textContent = !helm ? (nodes.simulator ? "simulation" : "no helm") : helmAlive ? helm.mode : "mode unknown";
    byId("mode").className = `badge ${!helm ? "unknown" : helmAlive ? MODE_GRADES[helm.mode] ?? "unknown" : "danger"}`;
    byId("mode-reason").textContent = helmAlive ? helm.reason : "";
    this.alarms.show();
    this.showHealth(unheard ? [["console", "danger", "no answer"]] : [...this.helmRows(), ...this.sensorRows(), ...this.nodeRows()]);
  }

  helmRows() {
    const { helm } = this.state;
    return this.age(helm) <= STALE_S && helm.refusals.length ? [["Cannot engage", "warning", helm.refusals.join("; ")]] : [];
  }

  /** Rows of a name, a grade and a message. */
  sensorRows() {
    const { sensors } = this.state;
    if (!sensors) return [];
    if (this.age(sensors) > STALE_S) return [["sensors", "unknown", "fusion says nothing of them"]];
    const row = (name, seconds, patience = STALE_S) => [
      name,
      seconds <= STALE_S ? "good" : seconds <= patience ? "unknown" : "warning",
      known(seconds) ? `last heard ${say.duration(seconds)} ago` : "never heard",
    ];
    const links = sensors.links.map(([name, seconds]) => row(name, seconds, LINK_SILENT_S));
    return [row("GNSS", sensors.fix), row("compass", sensors.heading), row("rudder sensor", sensors.rudder), ...links];
  }

  nodeRows() {
    const { health, nodes } = this.state;
    const stopped = Object.keys(nodes).filter((name) => !nodes[name]);
    const speaking = health.filter(({ name }) => !stopped.includes(name));
    return [
      ...stopped.map((name) => [name, "danger", "stopped"]),
      ...speaking.map((each) => (this.age(each) > SILENT_S ? [each.name, "unknown", "nothing to work on"] : [each.name, each.grade, each.message])),
    ];
  }

  /** A line for each problem, the worst first, and one for all that is in order. */
  showHealth(rows) {
    const tag = (grade) => element("span", GRADE_WORDS[grade], `tag ${grade}`);
    const graded = (grade) => rows.filter((row) => row[1] === grade);
    byId("problems").replaceChildren(...["danger", "warning", "unknown"].flatMap(graded).map(([name, grade, message]) => {
      const item = element("li");
      item.append(tag(grade), " ", element("b", name), `: ${message}`);
      return item;
    }));
    const good = [...new Set(graded("good").map(([name]) => name))];
    byId("in-order").replaceChildren(...(good.length ? [tag("good"), ` ${good.join(", ")}`] : []));
  }
}

window.live = new Console();
