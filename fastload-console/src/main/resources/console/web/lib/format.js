import { h } from "./dom.js";

const NONE = "–";
const SIZES = ["B", "kB", "MB", "GB", "TB", "PB"];
const SPANS = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

export const count = (number) => number?.toLocaleString("en-US") ?? NONE;
export const percent = (share) => (share == null ? NONE : `${Math.floor(share * 1000) / 10}%`);
export const dataTime = (time) => time?.slice(0, 16).replace("T00:00", "").replace("T", " ") ?? NONE;
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const figure = (number) =>
  number?.toLocaleString("en-US", {
    maximumSignificantDigits: 6,
    notation: Math.abs(number) >= 1e12 ? "scientific" : "standard",
  }) ?? NONE;

/** A message of the API's, in the words of the pages. */
export const sentence = (text) =>
  text
    .replace(/^the request does not fit the API: /, "")
    .replace(/(pass|add) --force/g, "tick Force")
    .replace(
      /^(the|a|an|there|this|cannot|job|run|version|old|node|collector|topic|unknown|someone|give|none) /,
      (word) => word[0].toUpperCase() + word.slice(1),
    );

/** It says so if it cuts the text. */
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most)}… (${count(text.length)} characters in all)` : text;

export function bytes(number) {
  if (number == null) return NONE;
  const power = number < 1000 ? 0 : Math.floor(Math.log10(number) / 3);
  return `${+(number / 1000 ** power).toFixed(1)} ${SIZES[power]}`;
}

/** In its two largest units. */
export function span(seconds, units = 2) {
  if (seconds == null) return NONE;
  if (seconds < 10) return `${+seconds.toFixed(1)} s`;
  const first = SPANS.findIndex(([size]) => seconds >= size);
  return SPANS.slice(first, first + units)
    .map(([size, unit], i) => [Math.floor((i ? seconds % SPANS[first][0] : seconds) / size), unit])
    .filter(([number]) => number)
    .map((part) => part.join(" "))
    .join(" ");
}

export function clock(instant, timeZone) {
  return new Date(instant).toLocaleString("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
}

/** How long ago, or how soon, with the exact time on hover. */
export function when(instant) {
  if (!instant) return NONE;
  const ago = (Date.now() - Date.parse(instant)) / 1000;
  const distance = Math.abs(ago) < 60 ? "under a minute" : span(Math.abs(ago), 1);
  return h(
    "time",
    { datetime: instant, title: new Date(instant).toString() },
    ago > -5 ? (ago < 60 ? "just now" : `${distance} ago`) : `in ${distance}`,
  );
}

/** A key or value as the API gives it. */
export const value = (json) => (typeof json === "string" ? json : JSON.stringify(json));
