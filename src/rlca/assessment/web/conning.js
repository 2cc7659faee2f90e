// The readouts beside the chart, in the report and the console: own ship, intent, and targets by urgency.
"use strict";

const LISTED_TARGETS = 25;

const endangers = (target) => target.role > 0 && target.tcpa_s > 0 && target.dcpa_m < target.safe_distance_m;

/** Whether the boat is within the safe distance of the line that a target's domain lies about. */
function isInside(target, own) {
  if (!own) return false;
  const [east, north] = [target.east_m + (target.bow_east_m || 0) - own.east_m, target.north_m + (target.bow_north_m || 0) - own.north_m];
  const [longEast, longNorth] = [target.long_east_m || 0, target.long_north_m || 0];
  const share = clamp(-(east * longEast + north * longNorth) / (longEast ** 2 + longNorth ** 2) || 0, 0, 1);
  return Math.hypot(east + share * longEast, north + share * longNorth) < target.safe_distance_m;
}

/** The CPA and TCPA of her centre. The risk stage's own are of the nearest part of her domain, which may be far ahead of her. */
function approachOf(target, own) {
  if (!own || !(target.long_east_m || target.long_north_m)) return [target.dcpa_m, target.tcpa_s];
  const [east, north, vEast, vNorth] = ["east_m", "north_m", "v_east_mps", "v_north_mps"].map((name) => target[name] - own[name]);
  const time = -(east * vEast + north * vNorth) / (vEast ** 2 + vNorth ** 2);
  return [Math.hypot(east + vEast * time, north + vNorth * time), time];
}

/** The target that the order serves, then any in distress, then the rest by the risk stage's urgency. */
function byUrgency(own, targets, served) {
  const first = (ship) => 2 * (ship.id === served) + inDistress(ship);
  return targets.toSorted((a, b) => first(b) - first(a) || b.urgency - a.urgency || rangeOf(a, own) - rangeOf(b, own));
}

/** With a `doubt`, the figure is dimmed, and the doubt is written under it. */
function showReadout(id, figure, doubt = "") {
  byId(id).textContent = figure;
  byId(`${id}-doubt`).textContent = doubt;
  byId(id).parentNode.classList.toggle("doubted", Boolean(doubt));
}

/** `silent` has words for a compass or a rudder sensor that does not speak. `intent` has `words`, and whether it `steers`. */
function showConning({ own, targets, selected, served }, intent, silent = {}) {
  const reckoned = own?.fix_age_s > STALE_S ? `DR ${say.duration(own.fix_age_s)}` : "";
  showReadout("heading", say.direction(silent.heading ? NaN : own?.yaw_rad), silent.heading);
  showReadout("cog", say.direction(own ? courseOf(own) : NaN), reckoned);
  showReadout("sog", say.speed(own ? speedOf(own) : NaN), reckoned);
  showReadout("rudder", say.rudder(silent.rudder ? NaN : own?.rudder_rad), silent.rudder);

  const tag = byId("intent-tag");
  tag.textContent = !intent ? "No order" : !intent.steers ? "Advice, not steering" : intent.guarded ? "Guard" : "Intent";
  tag.classList.toggle("guard", Boolean(intent?.guarded && intent.steers));
  byId("intent-text").textContent = intent?.words ?? "";
  if (intent?.progress) byId("progress").hidden = false;
  byId("progress").textContent = intent?.progress ?? "";

  const listed = byUrgency(own, targets, served).filter((target, rank) => rank < LISTED_TARGETS || target.id === selected);
  byId("traffic-count").textContent = `${listed.length < targets.length ? `${listed.length} of ` : ""}${targets.length}${targets.length > 1 ? ", most urgent first" : ""}`;
  // Rows are reused, so that a click on one survives the next update.
  const rows = byId("traffic").rows;
  while (rows.length > listed.length) rows[listed.length].remove();
  listed.forEach((target, rank) => fillRow(rows[rank] ?? newRow(), target, own, selected, served));
}

function newRow() {
  const row = byId("traffic").insertRow();
  row.append(element("th"), element("td"), ...Array.from({ length: 4 }, () => element("td", "", "n")));
  return row;
}

function fillRow(row, target, own, selected, served) {
  const [cpa, tcpa] = approachOf(target, own);
  const closing = tcpa > 0;
  const [situation, duty] = RLCA.roles[target.role];
  const state = inDistress(target) ? "DISTRESS" : target.tentative ? "unconfirmed" : target.lost ? "lost" : target.reckoned ? "DR" : "";
  const cells = [
    target.label,
    [state, duty].filter(Boolean).join(", ") || "–",
    say.distance(rangeOf(target, own)),
    say.direction(own ? Math.atan2(target.north_m - own.north_m, target.east_m - own.east_m) : NaN),
    closing ? say.distance(cpa) : "–",
    closing ? (tcpa < 6000 ? say.duration(tcpa) : "long") : "–",
  ];
  cells.forEach((text, column) => {
    if (row.cells[column].textContent !== text) row.cells[column].textContent = text;
  });
  row.title = `${target.label}: ${situation}, ${say.distance(target.length_m)} long${target.assumed ? " (assumed)" : ""}`;
  row.dataset.target = target.id;
  row.style.setProperty("--swatch", `var(--${target.colour})`);
  row.classList.toggle("selected", target.id === selected);
  row.classList.toggle("served", target.id === served);
  row.classList.toggle("alarm", isInside(target, own) || endangers(target) || inDistress(target));
}

/** Call `act` with the data of whichever row of a list is clicked, or chosen with Enter. */
function onPick(id, act) {
  const pick = (event) => {
    const row = event.target.closest("[data-target]");
    if (row) act(row.dataset, row);
  };
  byId(id).onclick = pick;
  byId(id).onkeydown = (event) => event.key === "Enter" && pick(event);
}
