// The north-up chart of the report and the console.
//
// It draws a scene: {own, targets, waters, passes, selected, served, rings}. A ship has the fields of the core's records,
// and `trails`: [{east, north, from, to, faint}], each a stretch of two arrays. A target also has `label` and `colour`,
// and may be `reckoned` or have an `assumed` length. `served` is the id of the target that the order is for.
"use strict";

const FONT = '600 13px system-ui, "Liberation Sans", sans-serif';
const VECTOR_TIMES_S = [5, 10, 15, 30, 60, 180, 360, 720];
const SCALE_STEPS_M = [5, 10, 20, 50, 100, 200, 500, ...[0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].map((miles) => miles * RLCA.mile_m)];
const UNDER_WAY_MPS = 0.5;
const LEAST_HULL_PX = 21;
const TAP_PX = 6;

class Chart {
  /** `onFit` frames the view again; `onSelect` gets the id of a clicked target, or 0. */
  constructor(onFit, onSelect) {
    this.canvas = byId("chart");
    this.pen = this.canvas.getContext("2d");
    Object.assign(this, { east: 0, north: 0, pxPerM: 0.5, following: false, framed: true, scene: null, onFit });
    this.measure();
    new ResizeObserver(() => {
      this.measure();
      if (this.framed && this.scene) onFit();
      this.draw();
    }).observe(this.canvas);
    addEventListener("theme", () => this.draw());
    byId("zoom-in").onclick = () => this.zoom(1.5);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.5);
    byId("fit").onclick = onFit;
    byId("follow").onclick = () => this.follow(!this.following);
    this.listenToPointer(onSelect);
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
  }

  listenToPointer(onSelect) {
    const canvas = this.canvas;
    const fingers = new Map();
    let travel = 0;
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    }, { passive: false });
    const grip = () => {
      const [a, b = a] = fingers.values();
      return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      travel = fingers.size ? Infinity : 0;
      fingers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    };
    canvas.onpointermove = (event) => {
      if (!fingers.has(event.pointerId)) return;
      const before = grip();
      fingers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      const after = grip();
      travel += Math.hypot(after.x - before.x, after.y - before.y);
      const pinching = before.spread > 0 && after.spread > 0;
      if (travel < TAP_PX) return;
      if (!(pinching && this.following)) { // A pinch zooms on the boat that is followed, and a drag lets her go.
        this.east -= (after.x - before.x) / this.pxPerM;
        this.north += (after.y - before.y) / this.pxPerM;
        this.setFollowing(false);
      }
      this.zoom(pinching ? after.spread / before.spread : 1, after.x, after.y);
    };
    canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
    canvas.onpointerup = (event) => {
      const away = (ship) => Math.hypot(this.x(ship.east_m) - event.offsetX, this.y(ship.north_m) - event.offsetY);
      if (fingers.delete(event.pointerId) && travel < TAP_PX && this.scene) {
        onSelect(this.scene.targets.filter((ship) => away(ship) < 20).sort((a, b) => away(a) - away(b))[0]?.id ?? 0);
      }
    };
  }

  x(east) { return this.width / 2 + (east - this.east) * this.pxPerM; }
  y(north) { return this.height / 2 - (north - this.north) * this.pxPerM; }
  inView(x, y, margin = 0) { return x > -margin && x < this.width + margin && y > -margin && y < this.height + margin; }

  setFollowing(on) {
    this.following = on;
    byId("follow").setAttribute("aria-pressed", on);
  }

  follow(on) {
    this.setFollowing(on);
    this.draw();
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.pxPerM;
    this.pxPerM = clamp(before * factor, 1e-4, 20);
    this.east += (x - this.width / 2) * (1 / before - 1 / this.pxPerM);
    this.north -= (y - this.height / 2) * (1 / before - 1 / this.pxPerM);
    this.framed = false;
    this.draw();
  }

  /** Frame every [east, north] of `points`. */
  fit(points) {
    let [west, east, south, north] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const [x, y] of points) {
      if (known(x + y)) [west, east, south, north] = [Math.min(west, x), Math.max(east, x), Math.min(south, y), Math.max(north, y)];
    }
    if (!known(west)) return;
    [this.east, this.north, this.framed] = [(west + east) / 2, (south + north) / 2, true];
    const scale = 0.88 * Math.min(this.width / Math.max(east - west, 200), this.height / Math.max(north - south, 200));
    this.pxPerM = Math.max(scale, 1e-4);
  }

  draw(scene = this.scene) {
    this.scene = scene;
    if (!scene) return;
    const { pen } = this;
    const { own, targets } = scene;
    if (this.following && own) [this.east, this.north] = [own.east_m, own.north_m];
    this.step = SCALE_STEPS_M.find((metres) => metres * this.pxPerM >= 70) ?? SCALE_STEPS_M.at(-1);
    // Sized for a ship at ten knots, so that vectors keep their meaning while the boat changes speed.
    this.vectorTime = VECTOR_TIMES_S.find((seconds) => 5 * seconds * this.pxPerM >= 36) ?? VECTOR_TIMES_S.at(-1);
    this.taken = [[this.width - 230, 0, this.width, 44], [0, 0, 44, 56], [0, this.height - 38, this.width, this.height]]; // The furniture.
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font: FONT, lineJoin: "round", textBaseline: "middle", fillStyle: theme.colour("water") });
    pen.fillRect(0, 0, this.width, this.height);

    if (scene.waters.chart) drawChart(this, scene.waters.chart);
    if (scene.rings && own) this.drawRings(own);
    else if (!scene.waters.chart) this.drawGrid();
    drawLimitsAndRoute(this, scene.waters);
    for (const target of targets) this.drawTrails(target, target.colour, target.colour === "other" ? 1 : 2);
    if (own) this.drawTrails(own, "own", 2.5);
    for (const pass of scene.passes) this.drawPass(pass);
    for (const target of targets.toSorted((a, b) => (a.colour !== "other") - (b.colour !== "other"))) this.drawTarget(target, scene);
    if (own) this.drawOwn(own);
    this.drawLabels(scene);
    this.drawFurniture();
  }

  /** Stroke the path that `trace` lays out, and fill it to the opacity `fill`. */
  paint(colour, { width = 1, dash = [], alpha = 1, fill = 0 }, trace) {
    const { pen } = this;
    pen.strokeStyle = pen.fillStyle = theme.colour(colour);
    pen.lineWidth = width;
    pen.setLineDash(dash);
    pen.beginPath();
    trace(pen);
    pen.globalAlpha = fill;
    if (fill) pen.fill();
    pen.globalAlpha = alpha;
    pen.stroke();
    pen.globalAlpha = 1;
  }

  line(colour, style, points, closed = false) {
    this.paint(colour, style, (pen) => {
      for (const [east, north] of points) pen.lineTo(this.x(east), this.y(north));
      if (closed) pen.closePath();
    });
  }

  circle(colour, style, [east, north], radiusPx) {
    const [x, y] = [this.x(east), this.y(north)];
    if (this.inView(x, y, radiusPx)) this.paint(colour, style, (pen) => pen.arc(x, y, radiusPx, 0, 2 * Math.PI));
  }

  text(words, x, y, colour, align = "left") {
    const { pen } = this;
    pen.setLineDash([]);
    Object.assign(pen, { textAlign: align, lineWidth: 4, strokeStyle: theme.colour("water"), fillStyle: theme.colour(colour) });
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
  }

  /** Write beside a point, at the first corner that no other label or hull has taken. */
  label(words, [east, north], colour, leftFirst = false) {
    const [x, y] = [this.x(east), this.y(north)];
    if (!this.inView(x, y)) return;
    const width = this.pen.measureText(words).width;
    const lefts = (leftFirst ? [-1, 1] : [1, -1]).flatMap((side) => [13, 20].map((gap) => x + side * gap - (side < 0) * width));
    for (const [left, middle] of [[-12, 13], [-28, 29]].flatMap((downs) => lefts.flatMap((left) => downs.map((down) => [left, y + down])))) {
      const box = [left, middle - 8, left + width, middle + 8];
      const overlaps = (other) => box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3];
      if (left > 0 && box[2] < this.width && !this.taken.some(overlaps)) {
        this.taken.push(box);
        return this.text(words, left, middle, colour);
      }
    }
  }

  drawGrid() {
    const spacing = this.step * this.pxPerM;
    this.paint("grid", {}, (pen) => {
      for (let x = this.x(0) % spacing; x < this.width; x += spacing) pen.rect(Math.round(x) + 0.5, -1, 0, this.height + 2);
      for (let y = this.y(0) % spacing; y < this.height; y += spacing) pen.rect(-1, Math.round(y) + 0.5, this.width + 2, 0);
    });
  }

  drawRings(own) {
    for (let ring = 1; ring <= 12; ring++) {
      this.circle("other", { alpha: 0.3 }, [own.east_m, own.north_m], ring * this.step * this.pxPerM);
    }
  }

  drawTrails(ship, colour, width) {
    for (const { east, north, from, to, faint } of ship.trails) {
      this.paint(colour, faint ? { width: 1, alpha: 0.5 } : { width, alpha: 0.85 }, (pen) => {
        let [lastX, lastY] = [NaN, NaN];
        for (let i = from; i < to; i++) {
          const [x, y] = [this.x(east[i]), this.y(north[i])];
          if (i < to - 1 && Math.abs(x - lastX) + Math.abs(y - lastY) < (faint ? 9 : 4)) continue;
          if (known(lastX)) pen.lineTo(x, y);
          else pen.moveTo(x, y);
          [lastX, lastY] = [x, y];
        }
      });
    }
  }

  /** A closest point: where each of the two ships was, or will be. */
  drawPass({ own, target, colour }) {
    this.line(colour, { width: 1.5, dash: [2, 3] }, [own, target]);
    for (const end of [own, target]) this.circle(colour, { fill: 1 }, end, 2.5);
  }

  drawOwn(own) {
    const place = [own.east_m, own.north_m];
    this.circle("own", { fill: 0.06, alpha: 0.7 }, place, RLCA.own_domain_m * this.pxPerM);
    if (known(own.order_yaw_rad)) {
      const reach = 90 / this.pxPerM;
      const end = [place[0] + reach * Math.cos(own.order_yaw_rad), place[1] + reach * Math.sin(own.order_yaw_rad)];
      this.line("own", { dash: [1, 4], width: 2 }, [place, end]);
    }
    this.drawShip(own, known(own.yaw_rad) ? own.yaw_rad : courseOf(own), "own", own.fix_age_s > STALE_S ? 0 : 1);
  }

  drawTarget(target, { own, selected, served }) {
    const place = [target.east_m, target.north_m];
    // Her domain lies about a line: a point in open water, and else her tow or her hull.
    const bow = [place[0] + (target.bow_east_m || 0), place[1] + (target.bow_north_m || 0)];
    const long = [target.long_east_m || 0, target.long_north_m || 0];
    const domainPx = (target.safe_distance_m - RLCA.own_domain_m) * this.pxPerM;
    const [x, y] = [this.x(place[0]), this.y(place[1])];
    if (!this.inView(x, y, 150 + (domainPx || 0) + Math.hypot(...long) * this.pxPerM)) return;
    const inside = isInside(target, own);
    // The domains of a harbour full of moored ships would hide the water.
    if (domainPx > 5 && (inside || target.colour !== "other" || speedOf(target) > UNDER_WAY_MPS)) {
      const style = inside ? { width: 2, fill: 0.18 } : target.colour === "other" ? { alpha: 0.3 } : { fill: 0.06, alpha: 0.7 };
      const across = Math.atan2(-long[1], long[0]) + Math.PI / 2;
      this.paint(inside ? "danger" : target.colour, { ...style, dash: target.assumed ? [5, 4] : [] }, (pen) => {
        pen.arc(this.x(bow[0]), this.y(bow[1]), domainPx, across, across + Math.PI);
        pen.arc(this.x(bow[0] + long[0]), this.y(bow[1] + long[1]), domainPx, across + Math.PI, across + 2 * Math.PI);
        pen.closePath();
      });
    }
    const yaw = known(target.yaw_rad) ? target.yaw_rad : speedOf(target) > UNDER_WAY_MPS ? courseOf(target) : NaN;
    if (inDistress(target)) this.circle("danger", { width: 2.5, fill: 0.2 }, place, 11);
    else this.drawShip(target, target.status === RLCA.statuses.mark ? NaN : yaw, target.colour, target.ghost || target.lost || target.reckoned ? 0 : 0.85);
    if (target.id === served) {
      this.circle(target.colour, { width: 3 }, place, 17);
      this.taken.push([x - 17, y - 17, x + 17, y + 17]);
    }
    if (target.lost || inDistress(target)) {
      this.paint(target.colour, { width: 1.5 }, (pen) => {
        for (const side of [-9, 9]) { pen.moveTo(x - 9, y - side); pen.lineTo(x + 9, y + side); }
      });
    }
    if (target.id === selected) this.paint("ink", { width: 1.5, dash: [7, 14, 7, 0] }, (pen) => pen.rect(x - 14, y - 14, 28, 28));
  }

  /** A hull, to scale if her length is known and large enough to see, with its velocity vector. Without a heading, a diamond. */
  drawShip(ship, yaw, colour, fill) {
    const { east_m, north_m } = ship;
    const [x, y] = [this.x(east_m), this.y(north_m)];
    const ahead = [east_m + ship.v_east_mps * this.vectorTime, north_m + ship.v_north_mps * this.vectorTime];
    if (speedOf(ship) > 0.1) this.line(colour, { width: colour === "other" ? 1 : 1.5, dash: colour === "own" ? [] : [6, 3] }, [[east_m, north_m], ahead]);
    const least = colour === "other" ? 0.7 * LEAST_HULL_PX : LEAST_HULL_PX;
    const half = Math.max(ship.assumed ? 0 : ship.length_m * this.pxPerM || 0, least) / 2;
    const beam = Math.max(half / 5, least / 5.6);
    const outline = known(yaw)
      ? [[half, 0], [half - 2.4 * beam, beam], [-half, beam], [-half, -beam], [half - 2.4 * beam, -beam]]
      : [[4.5, 0], [0, 4.5], [-4.5, 0], [0, -4.5]];
    const [cos, sin] = [Math.cos(yaw || 0), Math.sin(yaw || 0)];
    this.paint(colour, { fill, dash: ship.ghost ? [3, 2] : [] }, (pen) => {
      for (const [forward, port] of outline) pen.lineTo(x + forward * cos - port * sin, y - forward * sin - port * cos);
      pen.closePath();
    });
    if (colour !== "other") this.taken.push([x - 10, y - 10, x + 10, y + 10]);
  }

  /** Each label goes on the side away from the other ship, so that the water between them stays clear. */
  drawLabels({ own, targets, passes, served }) {
    const shown = (ship) => this.inView(this.x(ship.east_m), this.y(ship.north_m));
    const words = (target) => `${target.label}${target.reckoned ? " DR" : ""}`;
    const name = (target) => this.label(words(target), [target.east_m, target.north_m], target.colour, target.east_m < own?.east_m);
    const ranked = byUrgency(own, targets, served);
    if (own?.fix_age_s > STALE_S) this.label("DR", [own.east_m, own.north_m], "danger");
    for (const target of ranked.filter((ship) => ship.colour !== "other")) {
      if (shown(target)) name(target);
      else if (own && (target.id === served || inDistress(target) || endangers(target))) this.pointAt(target, `${words(target)}, ${say.distance(rangeOf(target, own))}`);
    }
    for (const pass of passes) this.label(pass.words, pass.own, pass.colour, pass.own[0] < pass.target[0]);
    ranked.filter((ship) => ship.colour === "other" && ship.status !== RLCA.statuses.mark && shown(ship)).slice(0, this.width / 80).forEach(name);
  }

  /** An arrow at the edge, towards a target that matters and is out of view. */
  pointAt(target, words) {
    const [right, up] = [target.east_m - this.east, target.north_m - this.north];
    const share = Math.min((this.width / 2 - 14) / Math.abs(right), (this.height / 2 - 52) / Math.abs(up)) / this.pxPerM;
    const place = [this.east + share * right, this.north + share * up];
    this.arrow(target.colour, { fill: 1 }, place, Math.atan2(up, right), 9);
    this.label(words, place, target.colour, right > 0);
  }

  arrow(colour, style, [east, north], yaw, sizePx) {
    this.paint(colour, style, (pen) => {
      for (const [turn, share] of [[0, 1], [2.5, 1], [Math.PI, 0.4], [-2.5, 1]]) {
        pen.lineTo(this.x(east) + share * sizePx * Math.cos(yaw + turn), this.y(north) - share * sizePx * Math.sin(yaw + turn));
      }
      pen.closePath();
    });
  }

  /** The north arrow and the scale bar. */
  drawFurniture() {
    this.paint("ink", { fill: 1 }, (pen) => {
      for (const [x, y] of [[26, 28], [33, 52], [26, 46], [19, 52]]) pen.lineTo(x, y);
      pen.closePath();
    });
    this.text("N", 26, 18, "ink", "center");
    const [length, y] = [this.step * this.pxPerM, this.height - 20];
    this.paint("ink", { fill: 1 }, (pen) => pen.rect(16, y, length / 2, 6));
    this.paint("ink", {}, (pen) => pen.rect(16, y, length, 6));
    this.text("0", 16, y - 10, "ink", "center");
    this.text(this.step > 500 ? `${+(this.step / RLCA.mile_m).toFixed(1)} NM` : `${this.step} m`, 16 + length, y - 10, "ink", "center");
    const vectors = this.vectorTime < 60 ? `${this.vectorTime} s` : `${this.vectorTime / 60} min`;
    this.text(`North up · true vectors ${vectors}`, this.width - 12, y + 3, "muted", "right");
  }
}
