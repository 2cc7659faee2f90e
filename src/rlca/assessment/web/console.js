// The live console. Ages count on between answers, so that old data can never pass for new.
"use strict";

const POLL_MS = 400;
const STALE_S = 3;
const SILENT_S = 6;
const WAKE_POINTS = { own: 900, target: 180 };
const MODE_GRADES = { engaged: "good", trial: "warning", stopped: "warning", fault: "danger" };
const GRADE_WORDS = { good: "OK", warning: "Warn", danger: "Fault", unknown: "Silent" };

class Console {
  constructor() {
    Object.assign(this, { state: { health: [] }, heardMs: -Infinity, selected: 0, wakes: new Map(), pictureTime: NaN });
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
      const answer = await fetch("state", { signal: AbortSignal.timeout(2000) });
      this.state = JSON.parse(await answer.text(), (_, value) => value ?? NaN);
      this.heardMs = askedMs;
    } catch {
      // No answer: the ages run on, and the page goes stale.
    }
    setTimeout(() => this.poll(), POLL_MS);
    this.show();
  }

  /** By the date and not performance.now(), which stands still while a laptop sleeps. */
  age(part) { return part ? part.age_s + Math.abs(Date.now() - this.heardMs) / 1000 : Infinity; }

  select(id) {
    this.selected = id;
    this.show();
  }

  /** Keep our boat in the middle, with every coloured target in view. */
  frame(asked) {
    const { own, targets } = this.chart.scene ?? {};
    if (!own) return;
    const ranges = targets.filter((ship) => ship.colour !== "other").map((ship) => Math.hypot(ship.east_m - own.east_m, ship.north_m - own.north_m));
    const reach = SCALE_STEPS_M.find((step) => step >= Math.max(500, ...ranges)) ?? SCALE_STEPS_M.at(-1);
    this.chart.fit([-reach, reach].map((side) => [own.east_m + side, own.north_m + side]));
    if (asked) this.chart.follow(true);
  }

  /** Each ship's recent positions, which this page alone keeps. */
  extendWakes({ own, targets }) {
    if (own.time_s === this.pictureTime) return;
    const before = own.time_s > this.pictureTime ? this.wakes : new Map();
    this.pictureTime = own.time_s;
    this.wakes = new Map([own, ...targets].map((ship) => {
      const { east, north } = before.get(ship.id) ?? { east: [], north: [] };
      const most = ship === own ? WAKE_POINTS.own : WAKE_POINTS.target;
      return [ship.id, { east: [...east, ship.east_m].slice(-most), north: [...north, ship.north_m].slice(-most) }];
    }));
  }

  scene(intent) {
    const { picture, waters = { route: [], outline: [], keep_out: [] } } = this.state;
    const scene = { own: null, targets: [], passes: [], waters, selected: this.selected, rings: true };
    if (!picture) return scene;
    this.extendWakes(picture);
    const withWake = (ship, faint) => {
      const wake = this.wakes.get(ship.id) ?? { east: [], north: [] };
      return { ...ship, trails: [{ ...wake, from: 0, to: wake.east.length, faint }] };
    };
    scene.own = { ...withWake(picture.own, false), order_yaw_rad: intent?.order_yaw_rad };
    scene.targets = picture.targets.map((ship) => ({ ...withWake(ship, true), colour: this.colour(ship, intent) }));
    const ahead = waters.route.slice(intent?.waypoint ?? 0);
    scene.waters = { ...waters, route: ahead.length ? [[picture.own.east_m, picture.own.north_m], ...ahead] : [] };
    for (const target of scene.targets.filter((ship) => ship.colour !== "other" && ship.tcpa_s > 0)) {
      const then = (ship) => [ship.east_m + ship.v_east_mps * target.tcpa_s, ship.north_m + ship.v_north_mps * target.tcpa_s];
      scene.passes.push({ own: then(scene.own), target: then(target), colour: target.colour, words: `CPA ${say.distance(target.dcpa_m)}` });
    }
    return scene;
  }

  /** Red: a role, and on course to pass too close. Amber: a role, or the reason for our order. */
  colour(target, intent) {
    if (target.role || target.id === intent?.target_id) return endangers(target) ? "danger" : "warning";
    return target.id === this.selected ? "picked" : "other";
  }

  show() {
    const { picture, helm } = this.state;
    const age = this.age(picture);
    const unheard = this.age({ age_s: 0 }) > STALE_S;
    document.body.classList.toggle("stale", age > STALE_S);
    const cause = unheard ? "no answer from the console" : "no new picture";
    byId("stale").textContent = picture ? `STALE: ${cause}. This is ${say.duration(age)} old.` : `No data: ${cause}`;
    byId("age").textContent = age > STALE_S ? "stale" : "live";
    byId("time").textContent = picture?.clock ?? "–";

    const intent = this.age(this.state.intent) <= STALE_S ? this.state.intent : null;
    const scene = this.scene(intent);
    this.chart.scene = scene;
    if (this.chart.framed) this.frame(false);
    this.chart.draw();
    const helmAlive = this.age(helm) <= STALE_S;
    byId("intent-tag").dataset.label = helmAlive && helm.mode !== "engaged" ? "Advice" : "Intent";
    showConning(scene, intent);

    byId("mode").textContent = !helm ? "no helm" : helmAlive ? helm.mode : "mode unknown";
    byId("mode").className = `badge ${!helm ? "unknown" : helmAlive ? MODE_GRADES[helm.mode] ?? "unknown" : "danger"}`;
    byId("mode-reason").textContent = helmAlive ? helm.reason : "";
    this.showHealth(helmAlive, unheard);
  }

  showHealth(helmAlive, unheard) {
    const { helm } = this.state;
    const health = this.state.health.map((each) => (this.age(each) > SILENT_S ? { ...each, grade: "unknown", message: "" } : each));
    byId("health").replaceChildren(...health.map(({ name, grade, message }) => {
      const [row, status] = [element("tr"), element("td")];
      status.append(element("span", GRADE_WORDS[grade], `tag ${grade}`));
      row.append(element("th", name), status, element("td", message, "words"));
      return row;
    }));
    const alarms = health.filter((each) => each.grade === "danger").map((each) => [`${each.name}: ${each.message}`, "danger"]);
    if (helm && !helmAlive && !unheard) alarms.unshift(["helm: silent", "danger"]);
    if (helmAlive && helm.alarm && !alarms.some(([text]) => text.includes(helm.reason))) alarms.unshift([`helm: ${helm.reason}`, "danger"]);
    if (helmAlive && helm.refusals.length) alarms.push([`Cannot engage: ${helm.refusals.join("; ")}`, "warning"]);
    // Rewritten only on a change, or a screen reader would call it out at every poll.
    if (`${alarms}` !== this.alarms) byId("alarms").replaceChildren(...alarms.map(([text, grade]) => element("li", text, grade)));
    this.alarms = `${alarms}`;
  }
}

window.live = new Console();
