// Units, wording and the day and night switch, for every page.
"use strict";

const STALE_S = 3;

const byId = (id) => document.getElementById(id);
const known = Number.isFinite;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const degrees = (radians) => (radians * 180) / Math.PI;
const compass = (yaw) => (((90 - degrees(yaw)) % 360) + 360) % 360;
const wrap = (radians) => Math.atan2(Math.sin(radians), Math.cos(radians));
const speedOf = (ship) => Math.hypot(ship.v_east_mps, ship.v_north_mps);
const courseOf = (ship) => (speedOf(ship) > 0.1 ? Math.atan2(ship.v_north_mps, ship.v_east_mps) : NaN);
const rangeOf = (ship, own) => (own ? Math.hypot(ship.east_m - own.east_m, ship.north_m - own.north_m) : NaN);
const inDistress = (ship) => ship.status === RLCA.statuses.person;
const pad = (value, width) => String(value).padStart(width, "0");

const say = {
  direction: (yaw) => (known(yaw) ? `${pad(Math.round(compass(yaw)) % 360, 3)}°` : "–"),
  speed: (mps) => (known(mps) ? `${(mps / RLCA.knot_mps).toFixed(1)} kn` : "–"),
  distance(metres) {
    if (!known(metres)) return "–";
    return metres < RLCA.mile_m ? `${Math.round(metres)} m` : `${(metres / RLCA.mile_m).toFixed(2)} NM`;
  },
  rudder(radians) {
    if (!known(radians)) return "–";
    const angle = Math.round(degrees(radians));
    return angle ? `${Math.abs(angle)}° ${angle > 0 ? "S" : "P"}` : "0°";
  },
  duration(seconds) {
    if (!known(seconds)) return "–";
    const whole = Math.round(Math.max(seconds, 0));
    const hours = Math.floor(whole / 3600);
    return `${hours ? `${hours}:` : ""}${pad(Math.floor(whole / 60) % 60, 2)}:${pad(whole % 60, 2)}`;
  },
  clock: (seconds, utc) => (utc ? new Date(Math.round(seconds) * 1000).toISOString().slice(11, 19) : say.duration(seconds)),
};

/** A new element. Text only ever enters a page through textContent, so a ship's name cannot become markup. */
function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** The first of `count` indices for which `reached` holds, or `count`. */
function firstIndex(count, reached) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** What this browser remembers. Where it may not store anything, it forgets. */
const stored = {
  get(name) { try { return JSON.parse(localStorage.getItem(`rlca.${name}`)); } catch { return null; } },
  set(name, value) { try { localStorage.setItem(`rlca.${name}`, JSON.stringify(value)); } catch { /* Forgotten. */ } },
};

const theme = {
  colours: new Map(),
  /** The present value of one of the style sheet's colours. */
  colour(name) {
    if (!this.colours.has(name)) {
      this.colours.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
    }
    return this.colours.get(name);
  },
  set(night) {
    document.documentElement.dataset.theme = night ? "night" : "day";
    byId("theme").textContent = night ? "Day" : "Night";
    this.colours.clear();
    dispatchEvent(new Event("theme"));
  },
};
theme.set(stored.get("night") ?? matchMedia("(prefers-color-scheme: dark)").matches);
byId("theme").onclick = () => {
  const night = document.documentElement.dataset.theme === "day";
  stored.set("night", night);
  theme.set(night);
};
