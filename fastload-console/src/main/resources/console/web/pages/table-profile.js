import { api, queryOf } from "../lib/api.js";
import { bars, lines } from "../lib/chart.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { badge, button, callout, card, code, empty, grid, select } from "../lib/parts.js";

const FIGURES = {
  nulls: ["NULLs", (profile) => format.percent(nullShare(profile))],
  least: ["Least", (profile) => profile.least ?? "–"],
  greatest: ["Greatest", (profile) => profile.greatest ?? "–"],
  mean: ["Mean", (profile) => format.figure(profile.mean)],
  distinct: ["Distinct, about", (profile) => format.count(profile.distinct)],
};
const MODES = [
  ["replace", "Full loads"],
  ["merge", "Merges"],
];
const nullShare = (profile) => (profile.rows ? profile.nulls / profile.rows : 0);

/** The data of a table's past loads. Gives the card, and a function that reads them anew. */
export function profiles(page) {
  const element = h("div", { id: "profiles" });
  const choice = { mode: null, column: null };
  let drawing = new AbortController();
  let asked = 0;
  page.signal.addEventListener("abort", () => drawing.abort());
  let table;
  const choose = (change) => {
    Object.assign(choice, change);
    return draw(table);
  };
  const draw = async (now) => {
    table = now;
    const turn = ++asked;
    const merges = [...table.versions, ...table.jobs].map((each) => each.merge);
    const mode = choice.mode ?? (merges.length && merges.every(Boolean) ? "merge" : "replace");
    const { column, columns, loads } = await api(
      `tables/${page.name}/loads${queryOf({ mode, column: choice.column })}`,
    );
    if (turn !== asked || page.signal.aborted) return;
    drawing.abort();
    drawing = new AbortController();
    const picker = (options, chosen, label, name) =>
      select(options, chosen, {
        class: "small",
        "aria-label": label,
        onchange: ({ target }) => choose({ [name]: target.value }),
      });
    const title = [
      "The data over its past loads",
      columns.length > 0 &&
        picker(
          columns.map((each) => each.name),
          column,
          "Column",
          "column",
        ),
      merges.includes(true) && picker(MODES, mode, "Loads", "mode"),
    ];
    // The charts must be the new ones, though their canvases look the same.
    for (const canvas of element.querySelectorAll("canvas")) canvas.remove();
    fill(
      element,
      (loads.length > 0 || choice.mode) &&
        card(
          title,
          loads.length
            ? [
                loads.at(-1).went_live &&
                  table.versions.some(
                    (each) => each.version === loads.at(-1).version && each.state === "rolled_back",
                  ) &&
                  callout(
                    "warn",
                    h(
                      "p",
                      {},
                      "The latest load, ",
                      code(loads.at(-1).version),
                      ", was rolled back. Clients do not read these figures.",
                    ),
                  ),
                news(loads.at(-1), columns),
                charts(loads, column, drawing.signal),
                columns.length > 0 && latest(columns, choose),
              ]
            : empty("No such load has recorded its figures."),
        ),
    );
  };
  return [element, draw];
}

function news(load, columns) {
  const moved = [
    ...load.moved.map((kind) => `the number of keys ${kind}`),
    ...columns
      .filter((column) => column.moved.length)
      .map(
        (column) =>
          `${column.name} (${column.moved.map((figure) => FIGURES[figure][0].split(",")[0].toLowerCase()).join(", ")})`,
      ),
  ];
  return (
    moved.length > 0 &&
    callout(
      "warn",
      h(
        "p",
        {},
        h("strong", {}, `What moved in the latest load${load.went_live ? "" : ", which is not live"}: `),
        format.shortened(moved.join("; "), 600),
        ".",
      ),
    )
  );
}

function charts(loads, column, signal) {
  const labels = loads.map(
    (load) =>
      (load.data_time ? format.dataTime(load.data_time) : format.clock(load.built_at)).slice(5) +
      (load.went_live ? "" : " (never live)"),
  );
  const keys = (label, kind, tone) => [
    label,
    loads.map((load) => load.changes?.[kind] ?? null),
    tone,
    loads.map((load) => load.moved.includes(kind)),
  ];
  const series = (figure, read, tone) => [
    FIGURES[figure][0],
    loads.map(({ profile }) => profile && read(profile)),
    tone,
    loads.map(({ profile }) => profile?.moved.includes(figure)),
  ];
  const bound = (figure) =>
    series(
      figure,
      (profile) => (Number.isFinite(+profile[figure]) && profile[figure] !== null ? +profile[figure] : null),
      "edge",
    );
  const chart = (draw, title, all, show) =>
    h("div", { class: "stack" }, h("h3", {}, title), draw(title, labels, all, show, signal));
  return h(
    "div",
    { class: "columns pairs" },
    chart(
      bars,
      "Keys added, changed and removed",
      [keys("Added", "added", "good"), keys("Changed", "changed", "accent"), keys("Removed", "removed", "bad")],
      format.count,
    ),
    loads.some((load) => load.profile?.mean != null) &&
      chart(
        lines,
        `Values of ${column}`,
        [series("mean", (profile) => profile.mean, "accent"), bound("least"), bound("greatest")],
        format.figure,
      ),
    column && chart(lines, `NULLs in ${column}`, [series("nulls", nullShare, "accent")], format.percent),
    column &&
      chart(
        lines,
        `Distinct values of ${column}`,
        [series("distinct", (profile) => profile.distinct, "accent")],
        format.count,
      ),
  );
}

/** Those that moved come first. */
function latest(columns, choose) {
  return h(
    "div",
    { class: "history stack" },
    h("h3", {}, "The latest load's columns"),
    grid(
      columns.toSorted((one, other) => Math.sign(other.moved.length) - Math.sign(one.moved.length)),
      [
        ["Column", (each) => button(each.name, () => choose({ column: each.name }), "link"), "name"],
        ["Type", (each) => code(format.shortened(each.type, 40))],
        ...Object.entries(FIGURES).map(([figure, [title, show]]) => [
          title,
          (each) => [show(each), each.moved.includes(figure) && [" ", badge("moved")]],
          ["least", "greatest"].includes(figure) ? "name plain-weight" : "number",
        ]),
      ],
    ),
  );
}
