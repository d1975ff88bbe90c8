import { api, session } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { outcome } from "../lib/outcomes.js";
import { button, callout, choice, code, facts, field, row } from "../lib/parts.js";

const SHOWN_PROBLEMS = 5;

/** What an operator can do to a table. It is given the table as it is now, and a way to show it anew. */
export function actionsOn(current, redraw) {
  const ask = ({ path, method, body = () => ({}), said, ...dialog }) =>
    confirm({
      ...dialog,
      action: async () => {
        try {
          const reply = await api(`tables/${current().table}${path}`, method ? { method } : { body: body() });
          return [said(reply), ...reply.warnings];
        } finally {
          await redraw().catch(() => {});
        }
      },
    });
  const serving = ({ table, version }) => `Version ${version} of ${table} is live.`;
  const versionOf = (table, name) => table.versions.find((each) => each.version === name);

  const switchTo = (version, table = current()) => {
    const caution = table.cautions[version.version];
    ask({
      title: `Switch ${table.table}?`,
      content: [change(table.live, version), caution && callout("warn", h("p", {}, caution.text))],
      verb: caution ? "Switch anyway" : "Switch",
      danger: true,
      path: "/switch",
      body: () => ({ version: version.version, force: Boolean(caution?.force) }),
      said: serving,
    });
  };
  const rollBack = (full, table = current(), everywhere = h("input", { type: "checkbox" })) =>
    ask({
      title: full ? `Roll ${table.table} back past its full load?` : `Roll ${table.table} back?`,
      content: [
        change(table.live, versionOf(table, full ? table.before_full_load : table.previous)),
        h(
          "p",
          { class: "soft" },
          full
            ? "The full load is marked as bad. The merges on it leave the table too, and have to be run again."
            : "The version that it leaves is marked as bad, so a rerun of the same data will not undo this.",
        ),
        session.sites.length > 0 && choice(everywhere, "Also at every other site that serves this version"),
      ],
      verb: "Roll back",
      danger: true,
      path: "/rollback",
      body: () => ({ from: table.live.version, full, all_sites: everywhere.checked }),
      said: serving,
    });
  const discard = (version) =>
    ask({
      title: `Discard this version of ${current().table}?`,
      content: [
        facts([["Version", describe(version)]]),
        h("p", {}, "Its files leave the repository and the nodes. Clients notice nothing."),
        [current().previous, current().before_full_load].includes(version.version) &&
          callout("warn", h("p", {}, "A rollback leads to this version now, and no longer could.")),
      ],
      verb: "Discard",
      danger: true,
      path: "/discard",
      body: () => ({ version: version.version }),
      said: () => `Version ${version.version} is discarded.`,
    });
  const hold = ({ table, store } = current()) => {
    const reason = h("input", { maxlength: 1000 });
    ask({
      title: `Hold ${table}?`,
      content: [
        h(
          "p",
          {},
          `Until it is released, loads ${store === "kvrocks" ? "fail" : "prepare their versions and do not switch"}. Clients go on reading the live version.`,
        ),
        field("Reason", reason),
      ],
      verb: "Hold",
      path: "/hold",
      body: () => ({ reason: reason.value.trim() }),
      said: () => `${table} is held.`,
    });
  };
  const release = ({ table } = current()) =>
    ask({
      title: `Release ${table}?`,
      content: h(
        "p",
        {},
        "Its next load will switch. A version that was prepared meanwhile waits until you switch to it.",
      ),
      verb: "Release",
      path: "/release",
      said: () => `${table} is released.`,
    });
  const tidy = ({ table } = current()) =>
    ask({
      title: `Free the disks of ${table}?`,
      content: h(
        "p",
        {},
        "Versions beyond its retention are removed, and so is what unfinished runs have left, which a retry would then build again.",
      ),
      verb: "Free the disks",
      path: "/gc",
      said: ({ versions, folders }) =>
        `Removed ${format.counted(versions.length, "version")} and ${format.counted(folders.length, "folder")} of ${table}.`,
    });
  const drop = ({ table, versions, jobs, store } = current()) => {
    const scheduled = jobs.filter((job) => job.next_run).map((job) => job.name);
    ask({
      title: `Drop ${table}?`,
      content: [
        h(
          "p",
          {},
          `This removes its ${format.counted(versions.length, "version")}, and cannot be undone. ${store === "kvrocks" ? "Its keys stay in Kvrocks." : "Clients will find none of its keys."}`,
        ),
        scheduled.length > 0 &&
          callout(
            "warn",
            h(
              "p",
              {},
              `The schedule of ${scheduled.join(" and ")} will bring the table back. Pause or delete that first.`,
            ),
          ),
        field(
          "Name of the table",
          h("input", { required: true, pattern: table, autocomplete: "off" }),
          `Type ${table} to confirm.`,
        ),
      ],
      verb: "Drop",
      danger: true,
      path: "",
      method: "DELETE",
      said: () => `${table} is dropped.`,
    });
  };

  return {
    ofTable: (table) =>
      table.versions.length > 0 && [
        table.hold ? button("Release", () => release()) : button("Hold", () => hold()),
        table.before_full_load &&
          table.before_full_load !== table.previous &&
          button("Roll back the full load", () => rollBack(true), "danger"),
        table.previous && button("Roll back", () => rollBack(false), "danger"),
      ],
    ofVersions: (table) =>
      table.versions.length > 0 && [
        button("Verify", () => verify(table.table), "small"),
        button("Free the disks", () => tidy(), "small"),
        button("Drop the table", () => drop(), "small danger"),
      ],
    ofVersion: (table, version) =>
      !version.live &&
      row(
        !(table.store === "kvrocks" && version.state === "served") &&
          button("Switch", () => switchTo(version), "small"),
        button("Discard", () => discard(version), "small"),
      ),
  };
}

async function verify(table) {
  const working = outcome("busy", `Reading every copy of ${table}…`);
  const { ok, copies } = await api(`tables/${table}/verify`, { body: {} }).finally(() => working.remove());
  if (ok) return outcome("good", `All ${copies.length} copies of the versions of ${table} are sound.`);
  const problems = copies.flatMap((copy) =>
    copy.problems.map((problem) => `Version ${copy.version}, ${copy.place}: ${problem}`),
  );
  return outcome(
    "bad",
    ...problems.slice(0, SHOWN_PROBLEMS),
    ...(problems.length > SHOWN_PROBLEMS ? [`There are ${format.count(problems.length - SHOWN_PROBLEMS)} more.`] : []),
    copies.some((copy) => copy.reachable && copy.problems.length)
      ? "A node replaces its damaged copy by itself, or at a switch to that version. For the repository's, run the job with a rebuild."
      : "Those copies could not be checked. Verify again when their nodes are up.",
  );
}

function describe(version) {
  return [
    code(version.version),
    h(
      "small",
      {},
      h("br", {}),
      format.counted(version.keys, "key"),
      version.data_time && `, for ${format.dataTime(version.data_time)}`,
    ),
  ];
}

function change(from, to) {
  return h(
    "div",
    { class: "fields" },
    facts([["Clients read now", from ? describe(from) : "nothing"]]),
    facts([["They will read", describe(to)]]),
  );
}
