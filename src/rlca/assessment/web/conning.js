// The readouts beside the chart, in the report and the console: own ship, intent, and targets by risk.
"use strict";

const LISTED_TARGETS = 25;

const endangers = (target) => target.role > 0 && target.tcpa_s > 0 && target.dcpa_m < target.safe_distance_m;

/** Closing targets first, because the risk index stays high for a ship that is drawing away. */
function byRisk(own, targets) {
  const rows = targets.map((target) => {
    const [east, north] = own ? [target.east_m - own.east_m, target.north_m - own.north_m] : [NaN, NaN];
    const urgency = target.tcpa_s > 0 ? (target.role ? 1 : 0) + (target.risk || 0) : 0;
    return { target, urgency, range: Math.hypot(east, north), yaw: Math.atan2(north, east) };
  });
  return rows.sort((a, b) => b.urgency - a.urgency || a.range - b.range);
}

function showConning({ own, targets, selected }, intent) {
  byId("heading").textContent = say.direction(own?.yaw_rad);
  byId("cog").textContent = say.direction(own ? courseOf(own) : NaN);
  byId("sog").textContent = say.speed(own ? speedOf(own) : NaN);
  byId("rudder").textContent = say.rudder(own?.rudder_rad);

  const [tag, served] = [byId("intent-tag"), targets.find((target) => target.id === intent?.target_id)];
  tag.textContent = intent?.guarded ? "Guard" : tag.dataset.label;
  tag.classList.toggle("guard", Boolean(intent?.guarded));
  byId("intent-text").textContent = intent ? `${served ? `${served.label}: ` : ""}${intent.reason}` : "none";

  const listed = byRisk(own, targets).filter((row, rank) => rank < LISTED_TARGETS || row.target.id === selected);
  byId("traffic-count").textContent = listed.length < targets.length ? `${listed.length} of ${targets.length}` : targets.length;
  // Rows are reused, so that a click on one survives the next update.
  const rows = byId("traffic").rows;
  while (rows.length > listed.length) rows[listed.length].remove();
  listed.forEach((row, rank) => fillRow(rows[rank] ?? newRow(), row, selected));
}

function newRow() {
  const row = byId("traffic").insertRow();
  row.append(element("th"), element("td"), ...Array.from({ length: 5 }, () => element("td", "", "n")));
  return row;
}

function fillRow(row, { target, range, yaw }, selected) {
  const closing = target.tcpa_s > 0;
  const [situation, duty] = RLCA.roles[target.role];
  const cells = [
    target.label,
    target.lost ? "lost" : duty || "–",
    say.distance(range),
    say.direction(yaw),
    closing ? say.distance(target.dcpa_m) : "–",
    closing ? (target.tcpa_s < 6000 ? say.duration(target.tcpa_s) : "long") : "–",
    known(target.risk) ? target.risk.toFixed(2) : "–",
  ];
  cells.forEach((text, column) => {
    if (row.cells[column].textContent !== text) row.cells[column].textContent = text;
  });
  row.title = `${target.label}: ${situation}`;
  row.dataset.target = target.id;
  row.style.setProperty("--swatch", `var(--${target.colour})`);
  row.classList.toggle("selected", target.id === selected);
  row.classList.toggle("alarm", range < target.safe_distance_m || endangers(target));
}

/** Call `act` with the data of whichever row of a list is clicked, or chosen with Enter. */
function onPick(id, act) {
  const pick = (event) => {
    const row = event.target.closest("[data-target]");
    if (row) act(row.dataset);
  };
  byId(id).onclick = pick;
  byId(id).onkeydown = (event) => event.key === "Enter" && pick(event);
}
