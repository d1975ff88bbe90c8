import { fill, h } from "../lib/dom.js";
import { button, card, choice } from "../lib/parts.js";
import { owning, radios, side, text } from "./fields.js";
import { indexesEditor } from "./sections.js";

const SHAPES = {
  hash: "Hash, for HGETALL",
  json: "JSON, for GET",
  text: "Text, for GET",
  list: "List",
  set: "Set",
  zset: "Sorted set",
  msgpack: "MessagePack",
  protobuf: "Protobuf",
};
const hasFields = (shape) => ["hash", "json", "msgpack"].includes(shape);
const gathers = (shape) => !hasFields(shape) && shape !== "text" && shape !== "protobuf";
const placeholder = (name) => `\${${name}}`;

/** The table's name, the key and the value. Gives the card, and a function that takes the source's columns. */
export function rulesCard(draft) {
  let columns = [];
  let shape = Object.keys(SHAPES).find((each) => draft.get("value", each) !== undefined) ?? "hash";
  const key = text(draft, ["key"], "Key", {
    class: "mono",

    hint: `Such as ${placeholder("city")}:${placeholder("id|pad:10")}. It must be different for each row, unless rows are gathered into a list or a set. Press a column to add it.`,
  });
  const keyColumns = h("div", { class: "row picks" });
  const value = h("div", { class: "stack" });
  const indexes = indexesEditor(draft);
  const inserters = (target, separator) =>
    columns.map(({ name, type }) =>
      Object.assign(
        button(name, () => insert(target.querySelector("input"), name, separator), "small"),
        { title: type },
      ),
    );
  const drawValue = () => {
    indexes.hidden = gathers(shape) && draft.get("indexes") === undefined;
    if (hasFields(shape)) return value.replaceChildren(fieldChoices(draft, shape, columns));
    if (shape === "protobuf")
      return value.replaceChildren(
        side(
          text(draft, ["value", "protobuf"], "Descriptor set", {
            class: "mono",
            hint: "The whole path of a file that protoc wrote.",
          }),
          text(draft, ["value", "message"], "Message", { class: "mono", hint: "Columns fill its fields by name." }),
        ),
      );
    const template = text(draft, ["value", shape], gathers(shape) ? "Member" : "Template", { class: "mono" });
    fill(
      value,
      template,
      h("div", { class: "row picks" }, inserters(template, ",")),
      gathers(shape) && gathering(draft, shape, columns),
    );
  };
  const changeShape = (next) => {
    const { setAside } = draft;
    const slot = (kind) => (hasFields(kind) ? "columns" : kind === "protobuf" ? kind : "template");
    const extras = (kind) =>
      [
        kind === "zset" && "score",
        ...(kind === "protobuf" ? ["message", "fields"] : []),
        ...(gathers(kind) ? ["order_by", "limit"] : []),
      ].filter(Boolean);
    setAside[slot(shape)] = draft.get("value", shape);
    for (const name of extras(shape)) setAside[name] = draft.get("value", name);
    for (const name of [shape, ...extras(shape)]) draft.set(["value", name], null);
    draft.set(["value", next], setAside[slot(next)] ?? (hasFields(next) ? "*" : null));
    for (const name of extras(next)) draft.set(["value", name], setAside[name]);
    shape = next;
    drawValue();
  };
  drawValue();
  const element = card(
    "2. Keys and values",
    side(text(draft, ["table"], "Table name", { hint: "Clients read its keys as table:key." })),
    key,
    keyColumns,
    radios("Value", SHAPES, shape, changeShape),
    value,
    indexes,
  );
  return [
    element,
    (found) => {
      if (JSON.stringify(found.filter((column) => column.usable)) === JSON.stringify(columns)) return;
      columns = found.filter((column) => column.usable);
      if (columns.length && draft.settings && draft.get("value") === undefined && hasFields(shape))
        draft.set(["value", shape], "*");
      fill(keyColumns, inserters(key, ":"));
      drawValue();
    },
  ];
}

function gathering(draft, shape, columns) {
  const names = columns.map((column) => column.name);
  return side(
    shape === "zset" &&
      text(draft, ["value", "score"], "Score", {
        class: "mono",
        suggestions: names.map(placeholder),
        hint: "A number or a time.",
      }),
    text(draft, ["value", "order_by"], "Order by", {
      class: "mono",
      suggestions: names.flatMap((name) => [name, `${name} desc`]),
      hint: shape === "list" ? "Columns, each with asc or desc." : "Which members the limit keeps.",
    }),
    text(draft, ["value", "limit"], "Limit", { inputmode: "numeric", hint: "The most members of one key." }),
  );
}

function insert(input, name, separator) {
  const at = input.selectionStart || input.value.length;
  input.setRangeText(
    (input.value[at - 1] === "}" ? separator : "") + placeholder(name),
    at,
    Math.max(at, input.selectionEnd),
    "end",
  );
  input.dispatchEvent(new Event("input"));
}

/** Fields that the YAML gives a template of their own are kept as they are. */
function fieldChoices(draft, shape, columns) {
  const given = [draft.get("value", shape) ?? []].flat();
  const computed = given.filter((each) => typeof each !== "string");
  const named = given.filter((each) => typeof each === "string" && each !== "*");
  const spelling = (column) => named.find((name) => name.toLowerCase() === column.name.toLowerCase());
  const gone = named
    .filter((name) => !columns.some((column) => spelling(column) === name))
    .map((name) => ({ name, type: columns.length ? "not in the source" : "" }));
  const every = h("input", {
    type: "checkbox",
    name: "every-column",
    checked: given.includes("*"),
    onchange: () => change(),
  });
  const boxes = [...columns, ...gone].map((column) => [
    column,
    h("input", {
      type: "checkbox",
      value: spelling(column) ?? column.name,
      checked: every.checked || Boolean(spelling(column)),
      onchange: () => {
        every.checked = false;
        change();
      },
    }),
  ]);
  let order = named;
  const change = () => {
    for (const [, box] of every.checked ? boxes : []) box.checked = true;
    const ticked = boxes.filter(([, box]) => box.checked).map(([, box]) => box.value);
    order = [...new Set([...order.filter((name) => ticked.includes(name)), ...ticked])];
    const fields = [...(every.checked ? ["*"] : order), ...computed];
    draft.set(["value", shape], every.checked && !computed.length ? "*" : fields.length ? fields : null);
  };
  return owning(
    ["value"],
    h(
      "fieldset",
      { class: "field" },
      h("legend", {}, "Fields"),
      choice(every, "Every column, later ones too"),
      h(
        "div",
        { class: "row picks" },
        boxes.map(([column, box]) => choice(box, column.name, h("small", {}, column.type.slice(0, 24)))),
      ),
      computed.length > 0 && h("small", {}, `From the YAML: ${computed.flatMap(Object.keys).join(", ")}`),
      h("p", { class: "problem", "aria-live": "polite" }),
    ),
  );
}
