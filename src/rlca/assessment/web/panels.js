// The time panels of a report: the paper's distance, course and relative bearing, then rudder, speed and risk.
"use strict";

const PANEL_HEIGHT = 170;
const TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200, 86400];
const ANGLE_STEPS = [1, 2, 5, 10, 15, 30, 45, 90, 180, 360, 720, 1800];

/** Compass degrees without the jump at north. Each stays within half a turn of `near`, else of the one before. */
function unwrapped(yaws, near) {
  let last = NaN;
  return Array.from(yaws, (yaw, i) => {
    const [angle, anchor] = [compass(yaw), near ? near[i] : last];
    if (!known(angle)) return NaN;
    return (last = known(anchor) ? angle + 360 * Math.round((anchor - angle) / 360) : angle);
  });
}

/** A bearing's line for uPlot: broken where she passes astern, in place of a stroke across the panel. */
function brokenAstern(plot, series) {
  const [stroke, values] = [new Path2D(), plot.data[series]];
  values.forEach((value, i) => {
    if (value === null) return;
    const joined = known(values[i - 1]) && Math.abs(value - values[i - 1]) < 180;
    stroke[joined ? "lineTo" : "moveTo"](plot.valToPos(plot.data[0][i], "x", true), plot.valToPos(value, "y", true));
  });
  return { stroke };
}

class Panels {
  constructor(recording, onSeek) {
    Object.assign(this, { recording, onSeek, plots: [], shown: [], elapsed: 0, cache: new Map() });
    new ResizeObserver(() => {
      for (const plot of this.plots) plot.setSize({ width: plot.root.parentNode.clientWidth, height: PANEL_HEIGHT });
      this.seek(this.elapsed);
    }).observe(byId("panels"));
    addEventListener("theme", () => this.show(this.shown));
  }

  /** A target's range, relative bearing and risk at every entry. */
  histories(target) {
    if (!this.cache.has(target.id)) {
      const rows = this.recording.series(target, (ship, own) => {
        const [east, north] = [ship.east_m - own.east_m, ship.north_m - own.north_m];
        return [Math.hypot(east, north), degrees(wrap(own.yaw_rad - Math.atan2(north, east))), ship.risk];
      });
      const [range, bearing, risk] = [0, 1, 2].map((column) => rows.map((row) => row?.[column] ?? null));
      this.cache.set(target.id, { range, bearing, risk });
    }
    return this.cache.get(target.id);
  }

  /** Draw every panel, with a line for each [target, colour] of `shown`. */
  show(shown) {
    this.shown = shown;
    const own = this.recording.entries;
    const perTarget = (name, style) => shown.map(([target, colour]) => ({ colour, style, values: this.histories(target)[name] }));
    const withOrder = (values, ordered) => [{ colour: "route", style: { width: 1.25, dash: [5, 3] }, values: ordered }, { colour: "own", values }];
    const knots = (mps) => mps / RLCA.knot_mps;
    const heading = unwrapped(own.yaw_rad);
    const atLeast = (span) => (_, low, high) => {
      const spare = Math.max((span - (high - low)) / 2, 0.08 * (high - low));
      return [low - spare, high + spare];
    };
    for (const plot of this.plots) plot.destroy();
    byId("panels").replaceChildren();
    this.plots = [
      ["Distance", "m", perTarget("range"), (_, low, high) => [0, this.farthestWorthShowing(high)]],
      ["Course", "heading, ° true", withOrder(heading, unwrapped(own.order_yaw_rad, heading)), atLeast(40), ANGLE_STEPS, (angle) => pad(((angle % 360) + 360) % 360, 3)],
      ["Relative bearing", "°, starboard positive", perTarget("bearing", { paths: brokenAstern }), () => [-180, 180], [90]],
      ["Rudder", own.rudder_rad.some(known) ? "°, starboard positive" : "no sensor", withOrder(own.rudder_rad.map(degrees), own.order_rudder_rad.map(degrees)), (_, low, high) => [-1.1, 1.1].map((side) => side * Math.max(10, -low, high)), ANGLE_STEPS],
      ["Speed", "over ground, kn", withOrder(own.v_east_mps.map((east, i) => knots(Math.hypot(east, own.v_north_mps[i]))), own.order_speed_mps.map(knots)), (_, low, high) => [0, Math.max(1.15 * high, 1)]],
      ["Risk", "the paper's index", perTarget("risk"), () => [0, 1.05], [0.25]],
      ...(own.cross_track_m.some(known) ? [["Cross-track", "m, starboard positive", [{ colour: "own", values: own.cross_track_m }], (_, low, high) => [-1.1, 1.1].map((side) => side * Math.max(2, -low, high))]] : []),
    ].map((panel) => this.plot(...panel));
    const keys = [["Own ship", "own"], ["Ordered", "route"], ...shown.map(([target, colour]) => [target.label, colour])];
    byId("legend").replaceChildren(...keys.map(([words, colour]) => {
      const key = element("span", words);
      key.style.setProperty("--swatch", `var(--${colour})`);
      return key;
    }));
    requestAnimationFrame(() => this.seek(this.elapsed));
  }

  /** A ship first heard ten miles off must not flatten the passes that the panel is there to show. */
  farthestWorthShowing(farthest) {
    const passes = this.shown.map(([target]) => target.closest?.range_m ?? 0);
    return 1.05 * Math.min(farthest || 100, Math.max(1000, 10 * (passes[0] ?? 0), ...passes.map((pass) => 1.5 * pass)));
  }

  /** Ticks on whole multiples of `step` by the clock, which a log does not start on. */
  roundTimes(step) {
    const first = (step - (this.recording.entries.time_s[0] % step)) % step;
    return Array.from({ length: Math.floor((this.recording.duration - first) / step) + 1 }, (_, i) => first + i * step);
  }

  plot(title, unit, lines, range, incrs, format = (value) => value) {
    const card = element("section", "", "card");
    const heading = element("h2", title);
    heading.append(element("small", unit));
    card.append(heading);
    byId("panels").append(card);
    const rule = { stroke: theme.colour("grid"), width: 1 };
    const axis = { stroke: theme.colour("muted"), font: FONT.replace("13px", "12px"), grid: rule, ticks: { ...rule, size: 4 } };
    const plot = new uPlot({
      width: card.clientWidth,
      height: PANEL_HEIGHT,
      padding: [8, 22, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
      scales: { x: { time: false }, y: { range } },
      axes: [
        { ...axis, size: 28, space: 72, incrs: TIME_STEPS_S, splits: (...axis) => this.roundTimes(axis[4]), values: (_, ticks) => ticks.map((tick) => this.recording.clockAt(tick)) },
        { ...axis, size: 54, space: 26, ...(incrs && { incrs }), values: (_, ticks) => ticks.map(format) },
      ],
      series: [{}, ...lines.map(({ colour, style }) => ({ stroke: theme.colour(colour), width: 2, points: { show: false }, ...style }))],
    }, [Array.from(this.recording.times), ...lines.map(({ values }) => Array.from(values, (value) => (known(value) ? value : null)))], card);
    plot.playhead = plot.over.appendChild(element("div", "", "playhead"));
    const seek = (event) => this.onSeek((event.offsetX / plot.over.clientWidth) * this.recording.duration);
    // A finger that moves is scrolling the page, so only its tap counts.
    plot.over.onpointerdown = plot.over.onpointermove = (event) => event.pointerType === "mouse" && event.buttons && seek(event);
    plot.over.parentNode.addEventListener("click", (event) => event.target === plot.over && seek(event), true);
    return plot;
  }

  seek(elapsed) {
    this.elapsed = elapsed;
    for (const plot of this.plots) plot.playhead.style.left = `${(100 * elapsed) / (this.recording.duration || 1)}%`;
  }
}
