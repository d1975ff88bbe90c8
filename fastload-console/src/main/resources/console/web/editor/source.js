import { api, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { card, field, select } from "../lib/parts.js";
import { options, owning, radios, side, text } from "./fields.js";

const KINDS = {
  hive: "Hive table",
  query: "Hive query",
  files: "Files",
  iceberg: "Iceberg table",
  delta: "Delta table",
};
const FORMATS = ["csv", "jsonl", "orc", "parquet", "avro", "text"];
const DATE = /^(19|20)\d\d([-/]?)(0[1-9]|1[0-2])\2[0-3]\d/;
const variable = (name) => `\${${name}}`;

/** Calls chosen with a table's name when one is picked. */
export function sourceCard(draft, chosen) {
  const part = h("div", { class: "stack" });
  const draw = (kind) => part.replaceChildren(...({ hive, query, files }[kind] ?? lake)(draft, chosen, kind));
  let kind =
    Object.keys(KINDS).find((each) => draft.get("source", each) !== undefined) ?? (session.hive ? "hive" : "files");
  draw(kind);
  const change = (next) => {
    const { where, ...rest } = draft.get("source") ?? {};
    draft.setAside[kind] = rest;
    draft.set(["source"], null);
    for (const [name, value] of Object.entries({ ...draft.setAside[next], where })) draft.set(["source", name], value);
    kind = next;
    draw(next);
  };
  return card(
    "1. Source",
    radios("Read from", KINDS, kind, change),
    part,
    text(draft, ["source", "where"], "Only rows where (optional)", {
      class: "mono",
      hint: "Such as status == 'active'.",
    }),
  );
}

/** ask gives the API's list under some names, or else nothing, with the reason in trouble. */
function asking(route) {
  const trouble = h("p", { class: "problem", role: "alert" });
  const ask = (...names) =>
    api([route, ...names.map(encodeURIComponent)].join("/")).then(
      (answer) => {
        fill(trouble);
        return answer;
      },
      (error) => {
        fill(trouble, error.message);
      },
    );
  return { ask, trouble };
}

function offer(control, names) {
  const { value } = control;
  control.replaceChildren(
    h("option", { value: "" }, names.length ? "Choose…" : "None"),
    ...[...new Set([value, ...names])].filter(Boolean).map((name) => h("option", { value: name }, name)),
  );
  control.value = value;
}

function hive(draft, chosen) {
  const [table = "", database = table && "default"] = String(draft.get("source", "hive") ?? "")
    .toLowerCase()
    .split(".")
    .reverse();
  const databases = select([database], database, { name: "database", onchange: () => pickDatabase() });
  const tables = select([table], table, { name: "hive-table", onchange: () => pickTable() });
  const partitions = h("div", { class: "stack" });
  const { ask, trouble } = asking("hive");
  const listTables = async () => {
    const asked = databases.value;
    const answer = asked && (await ask(asked));
    if (asked === databases.value) offer(tables, answer?.tables ?? []);
  };
  const listPartitions = async (guess) => {
    const asked = tables.value;
    const answer = asked && (await ask(databases.value, asked));
    if (asked !== tables.value) return;
    const columns = Object.entries(answer?.partitions ?? {});
    // Of any other column, the latest value is only a part of the table.
    const dated = columns.find(([, values]) => values.some((value) => DATE.test(value)));
    if (guess && dated) draft.set(["source", "partition", dated[0]], "latest");
    partitions.replaceChildren(
      side(
        columns.map(([name, values]) =>
          text(draft, ["source", "partition", name], `Partition ${name}`, {
            class: "mono",
            placeholder: "every value",
            suggestions: ["latest", variable("date"), variable("hour"), ...values],
            hint:
              name === dated?.[0] || /^h(ou)?r?$/.test(name)
                ? `latest, or a value${values.length ? ` such as ${values[0]}` : ""}. On a schedule, ${variable(/^h/.test(name) ? "hour" : "date")} waits for new data.`
                : `Empty for all of them, or one value${values.length ? ` such as ${values[0]}` : ""}.`,
          }),
        ),
      ),
    );
  };
  const pickTable = async () => {
    partitions.replaceChildren();
    draft.set(["source", "partition"], null);
    draft.set(["source", "hive"], tables.value && `${databases.value}.${tables.value}`);
    if (tables.value) chosen(tables.value);
    await draft.settle();
    await listPartitions(true);
  };
  const pickDatabase = () => {
    tables.replaceChildren();
    return Promise.all([pickTable(), listTables()]);
  };
  ask().then((answer) => answer && offer(databases, answer.databases));
  listTables();
  listPartitions(false);
  return [side(field("Database", databases), owning(["source.hive"], field("Table", tables))), trouble, partitions];
}

/** Calls picked with a table's full name. */
function catalogPicker(picked) {
  const { ask, trouble } = asking("catalogs");
  const catalogs = select([""], "", { name: "catalog", onchange: () => list(databases, "databases", catalogs) });
  const databases = select([""], "", { name: "database", onchange: () => list(tables, "tables", catalogs, databases) });
  const tables = select([""], "", {
    name: "catalog-table",
    onchange: () => tables.value && picked(`${catalogs.value}.${databases.value}.${tables.value}`),
  });
  const list = async (control, what, ...above) => {
    const names = () => above.map((each) => each.value);
    const asked = names();
    control.replaceChildren();
    tables.replaceChildren();
    const answer = asked.every(Boolean) && (await ask(...asked));
    if (names().join() === asked.join()) offer(control, answer?.[what] ?? []);
  };
  offer(catalogs, session.catalogs);
  return [side(field("Catalog", catalogs), field("Database", databases), field("Table", tables)), trouble];
}

function lake(draft, chosen, kind) {
  const partitions = h("div", { class: "stack" });
  const drawPartitions = () =>
    partitions.replaceChildren(
      side(
        Object.keys(draft.get("source", "partition") ?? {}).map((name) =>
          text(draft, ["source", "partition", name], `Partition ${name}`, {
            class: "mono",
            suggestions: ["latest", variable("date"), variable("hour")],
          }),
        ),
      ),
    );
  const addPartition = ({ target }) => {
    if (target.value.trim()) draft.set(["source", "partition", target.value.trim()], "latest");
    target.value = "";
    drawPartitions();
  };
  const table = text(draft, ["source", kind], "Name or folder", {
    class: "mono",
    onchange: ({ target }) => chosen(target.value.match(/(\w+)\/*$/)?.[1] ?? ""),
    suggestions: session.folders.map((folder) => `${folder}/`),
    hint: "Such as catalog.database.table, or a folder that console.folders allows.",
  });
  const pick = (name) => {
    table.querySelector("input").value = name;
    draft.set(["source", kind], name);
    chosen(name.split(".").at(-1));
  };
  drawPartitions();
  return [
    ...(session.catalogs.length ? catalogPicker(pick) : []),
    table,
    partitions,
    side(
      field("Choose by a partition column", h("input", { class: "mono", onchange: addPartition })),
      text(draft, ["source", "snapshot"], "Snapshot (optional)", { class: "mono", hint: "Empty for the current one." }),
    ),
  ];
}

function query(draft) {
  return [
    text(draft, ["source", "query"], "Query", {
      tag: "textarea",
      rows: 5,
      class: "mono",
      hint: `A SELECT, which may use ${variable("date")}. A preview has Hive run it, so it waits until you ask.`,
    }),
  ];
}

function files(draft, chosen) {
  // The last plain name in the path.
  const onchange = ({ target }) =>
    chosen(
      target.value
        .split("/")
        .map((part) => part.replace(/\..*/, ""))
        .findLast((part) => /^[a-zA-Z][\w-]*$/.test(part)) ?? "",
    );
  return [
    text(draft, ["source", "files"], "File, folder or glob", {
      class: "mono",
      onchange,
      suggestions: session.folders.map((folder) => `${folder}/`),
      hint: session.folders.length
        ? `Under ${session.folders.join(" or ")}. It may use ${variable("date")}.`
        : "The site file allows no folder yet. List some under console.folders.",
    }),
    side(
      options(draft, ["source", "format"], "Format", [["", "Detect it"], ...FORMATS]),
      text(draft, ["source", "columns"], "Column types (optional)", {
        class: "mono",
        hint: "Such as id bigint, day date.",
      }),
    ),
  ];
}
