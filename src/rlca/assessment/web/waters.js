// The water under the ships: a chart in its usual colours, the operating area and the route.
"use strict";

const MARK_SHAPES = {
  port: [[-4, -5], [4, -5], [4, 5], [-4, 5]],
  starboard: [[0, -7], [5.5, 5], [-5.5, 5]],
  other: [[0, -6], [5, 0], [0, 6], [-5, 0]],
};

/** Undo `packed_chart` in waters.py. Each layer becomes one path, in metres. */
function layChart(packed) {
  if (!packed) return null;
  const paths = {};
  for (const [name, rings] of Object.entries(packed.rings)) {
    const path = (paths[name] = new Path2D());
    for (const steps of rings) {
      for (let i = 0, east = 0, north = 0; i < steps.length; i += 2) {
        [east, north] = [east + steps[i] * packed.step_m, north + steps[i + 1] * packed.step_m];
        path[i ? "lineTo" : "moveTo"](east, north);
      }
    }
  }
  return { ...packed, paths };
}

function drawChart(view, { paths, arrows, marks }) {
  const { pen, pxPerM } = view;
  pen.fillStyle = theme.colour("uncharted");
  pen.fillRect(0, 0, view.width, view.height);
  pen.save();
  pen.transform(pxPerM, 0, 0, -pxPerM, view.x(0), view.y(0));
  const draw = (layer, fill, opacity, edge, dash = []) => {
    Object.assign(pen, { fillStyle: theme.colour(fill), globalAlpha: opacity, lineWidth: 1 / pxPerM });
    pen.fill(paths[layer]);
    pen.setLineDash(dash.map((px) => px / pxPerM));
    if (edge) Object.assign(pen, { strokeStyle: theme.colour(edge), globalAlpha: 0.8 }).stroke(paths[layer]);
  };
  draw("shallows", "shallows", 1);
  draw("water", "deep", 1);
  draw("fairways", "fairway", 0.07, "fairway", [6, 4]);
  draw("lanes", "limit", 0.08, "limit", [10, 5]);
  draw("land", "land", 1, "coast");
  pen.restore();
  for (const [east, north, yaw] of arrows) view.arrow("limit", { alpha: 0.5, width: 1.5 }, [east, north], yaw, clamp(80 * pxPerM, 4, 16));
  const size = clamp(4 * pxPerM, 0.5, 1);
  for (const [east, north, kind, colour] of marks) {
    const [x, y] = [view.x(east), view.y(north)];
    if (!view.inView(x, y, 8)) continue;
    view.paint("muted", { width: 0.75 }, (path) => {
      for (const [right, down] of MARK_SHAPES[kind] ?? MARK_SHAPES.other) path.lineTo(x + size * right, y + size * down);
      path.closePath();
      Object.assign(path, { fillStyle: theme.colour(`mark-${colour}`) }).fill();
    });
  }
}

/** `route` has the waypoints, and `way` the line that the boat means to follow. */
function drawLimitsAndRoute(view, { route, way, outline, keep_out, work }) {
  for (const ring of outline) view.line("limit", { width: 2, dash: [12, 5] }, ring, true);
  for (const ring of keep_out) view.line("limit", { width: 1.5, fill: 0.16 }, ring, true);
  for (const [name, colour, alpha] of [["runs", "good", 0.4], ["gaps", "danger", 0.85]]) {
    for (const [from, to, east, north, lastEast, lastNorth] of work?.[name] ?? []) {
      const end = work.moment < to && work.boat ? [work.boat.east_m, work.boat.north_m] : [lastEast, lastNorth];
      if (work.moment >= from) view.line(colour, { width: 8, alpha }, [[east, north], end]);
    }
  }
  view.line("route", { width: 1.5, dash: [7, 5] }, way);
  for (const waypoint of route) view.circle("route", { width: 2 }, waypoint, route.length > 12 ? 3 : 5);
}
