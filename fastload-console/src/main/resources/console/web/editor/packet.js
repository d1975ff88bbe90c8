import { h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { callout, code, cut, failure, grid, pre } from "../lib/parts.js";

const MOST_BYTES = 4096;
const LONGEST_VALUE = 200;

/** A packet's bytes beside its fields. Pointing at either, or moving to a field, lights up both. */
export function explained({ hex, fields, field_count: count, problem, problem_offset: faulty }) {
  const light = (index) => {
    for (const each of view.querySelectorAll("[data-field]"))
      each.classList.toggle("lit", each.dataset.field === String(index));
  };
  const linked = (index) => ({ "data-field": index, onmouseenter: () => light(index), onfocus: () => light(index) });
  const owners = [];
  fields.forEach(({ position, length }, index) => {
    for (let at = position; at < Math.min(position + length, MOST_BYTES); at++) owners[at] = index;
  });
  const bytes = (hex.match(/../g) ?? []).slice(0, MOST_BYTES).map((digits, at) =>
    h(
      "span",
      {
        ...(at in owners && linked(owners[at])),
        class: at === faulty ? "faulty" : at in owners ? `shade-${owners[at] % 2}` : "soft",
        title: `Offset ${at}`,
      },
      digits,
    ),
  );
  const view = h(
    "div",
    { class: "packet" },
    h("div", { class: "bytes mono", role: "group", "aria-label": "Bytes" }, bytes, hex.length > 2 * MOST_BYTES && "…"),
    grid(
      fields.map((field, index) => ({ ...field, index })),
      [
        ["Offset", (each) => (each.position < 0 ? "default" : String(each.position)), "number"],
        ["Field", (each) => h("code", { tabindex: 0, ...linked(each.index) }, each.field)],
        [
          "Value",
          (each) =>
            each.value == null
              ? h("span", { class: "soft" }, "NULL")
              : code(format.shortened(each.value, LONGEST_VALUE)),
          "wraps",
        ],
      ],
    ),
  );
  return [
    problem && failure(problem),
    view,
    cut(fields.length, count, "fields"),
    cut(MOST_BYTES, hex.length / 2, "bytes"),
  ];
}

export function rowsOf({ rows, row_count: count, dropped }) {
  return [
    [...Map.groupBy(rows, (each) => each.table)].map(([table, its]) => [
      h("h3", {}, table),
      pre(its.map((each) => each.row).join("\n"), `Rows of ${table}`),
    ]),
    cut(rows.length, count, "rows"),
    dropped.map((each) =>
      callout("warn", h("p", {}, `Dropped from ${each.table} by `, code(each.rule), `: ${format.count(each.rows)}`)),
    ),
    count === 0 && h("p", { class: "soft" }, "The packet gives no rows."),
  ];
}
