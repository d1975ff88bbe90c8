import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { badge, callout, card, code, empty, grid, heading, link } from "../lib/parts.js";

const NEARLY_FULL = 0.9;

export default async function cluster(page) {
  const content = h("div", { class: "stack" });
  const draw = async () => {
    const { nodes, live, warning } = await api("cluster");
    fill(
      content,
      warning && callout("warn", h("p", {}, warning)),
      nodes.some((node) => node.health === "down") &&
        callout(
          "bad",
          h(
            "p",
            {},
            "A node is down. ",
            link("#/", "The overview"),
            " says what that means for readers, and what to do.",
          ),
        ),
      card("Nodes", nodeGrid(nodes)),
      card("Versions served", Object.keys(live).length ? versionGrid(nodes, live) : empty("No table is live yet.")),
    );
  };
  await draw();
  page.every(4, draw);
  return [heading("Cluster"), content];
}

function nodeGrid(nodes) {
  return grid(nodes, [
    ["Node", (node) => node.id, "name"],
    ["Health", (node) => badge(node.health, node.health === "idle" ? "no agent" : node.health)],
    ["Address", (node) => (node.address ? code(node.address) : "–")],
    ["Slots", (node) => [node.slots, node.replica_of && h("small", {}, `replica of ${node.replica_of}`)]],
    ["Disk", disk],
    ["Note", note, "wraps"],
  ]);
}

function disk({ id, usage }) {
  if (!usage?.total_bytes) return "–";
  const used = 1 - usage.free_bytes / usage.total_bytes;
  return [
    h("progress", {
      max: 1,
      value: used.toFixed(2),
      class: used > NEARLY_FULL && "bad",
      "aria-label": `Disk used on ${id}`,
    }),
    h("small", {}, `${format.bytes(usage.free_bytes)} free of ${format.bytes(usage.total_bytes)}`),
  ];
}

function note(node) {
  if (node.problem) return node.problem;
  if (node.health === "idle") return ["For Redis clients, run ", code("fastload agent")];
  return [
    node.lagging.length > 0 && h("p", {}, `Behind on ${format.count(node.lagging.length)} of its tables`),
    node.usage?.downloads.map((each) =>
      h("p", {}, `Downloading ${each.table}: ${format.percent(each.done_bytes / (each.total_bytes || 1))}`),
    ),
  ];
}

/** Tables that some node lags on come first. */
function versionGrid(nodes, live) {
  const lags = (table) => nodes.some((node) => node.lagging.includes(table));
  const served = (node, table) => {
    if (node.health === "down") return badge("down", "unknown");
    if (!node.lagging.includes(table)) return badge("live");
    const copy = node.tables.find((each) => each.table === table)?.live;
    return [
      badge("lagging"),
      h("small", {}, !copy ? "not loaded" : copy === live[table] ? "incomplete" : `still ${copy}`),
    ];
  };
  return grid(
    Object.keys(live).sort((one, other) => lags(other) - lags(one)),
    [
      ["Table", (table) => link(`#/tables/${table}`, table), "name"],
      ["Live version", (table) => code(live[table])],
      ...nodes.map((node) => [`Node ${node.id}`, (table) => served(node, table)]),
    ],
  );
}
