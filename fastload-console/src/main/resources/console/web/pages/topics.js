import { api, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { badge, callout, card, code, empty, grid, heading, link } from "../lib/parts.js";
import { rejectedCard } from "./topic-rejects.js";

export default async function topicsPage(page) {
  const content = h("div", { class: "stack" });
  let known;
  const draw = async () => {
    known = await api("topics");
    fill(content, lists(known));
  };
  await draw();
  page.every(5, draw);
  const open = ({ topic, hex }) => {
    const name = known.topics.find((each) => each.topic === topic)?.name;
    location.hash = `#/${name ? `topics/${name}` : "new-topic"}?packet=${hex}`;
  };
  const add = session.writes && h("a", { class: "button primary", href: "#/new-topic" }, "New topic");
  return [
    heading("Topics", null, add),
    content,
    session.writes && known.collectors.length > 0 && rejectedCard(undefined, open),
  ];
}

function lists({ topics, collectors, warnings }) {
  const byNumber = Map.groupBy(topics, (each) => each.topic);
  const revisionIn = (env) => (standings) => {
    const standing = standings.find((each) => each.env === env);
    if (!standing) return "–";
    const counts = collectors
      .filter((each) => each.env === env)
      .map((each) => each.recent[standing.name])
      .filter(Boolean);
    const [packets, rejected] = ["packets", "rejected"].map((kind) =>
      counts.reduce((sum, each) => sum + each[kind], 0),
    );
    return [
      `Revision ${standing.revision}`,
      counts.length > 0 &&
        h(
          "small",
          { class: rejected > 0 && "problem" },
          `${format.counted(packets, "packet")} in 10 min${rejected ? `, ${format.count(rejected)} rejected` : ""}`,
        ),
    ];
  };
  return [
    warnings.length > 0 &&
      callout(
        "warn",
        warnings.map((warning) => h("p", {}, warning)),
      ),
    card(
      null,
      byNumber.size
        ? grid(
            [...byNumber.values()],
            [
              ["Topic", ([first]) => link(`#/topics/${first.name}`, first.name), "name"],
              ["Number", ([first]) => String(first.topic), "number"],
              ["Format", (standings) => standings.at(-1).format],
              ["Tables", (standings) => standings.at(-1).tables.join(", "), "wraps"],
              ["Test", revisionIn("test")],
              ["Prod", revisionIn("prod")],
            ],
          )
        : empty("A topic says how one kind of packet becomes rows of Hive tables. None is published yet."),
    ),
    card(
      "Collectors",
      collectors.length
        ? grid(collectors, [
            ["Collector", (each) => code(each.id)],
            [
              "State",
              (each) => (!each.up ? badge("down") : each.problems.length ? badge("failed", "in trouble") : badge("up")),
            ],
            ["Environment", (each) => each.env],
            ["Group", (each) => each.group],
            ["Address", (each) => each.http],
            [
              "Rejected packets",
              (each) =>
                each.quarantined_bytes
                  ? badge("waiting", format.bytes(each.quarantined_bytes))
                  : !each.up
                    ? "–"
                    : Object.values(each.recent).some((topic) => topic.rejected)
                      ? badge("waiting", "some lately")
                      : "none",
            ],
            ["Last seen", (each) => format.when(each.seen)],
            ["First open hour", (each) => `${each.done_before.slice(0, 16).replace("T", " ")} UTC`],
          ])
        : h("p", { class: "soft" }, "None has run. Start one with ", code("fastload collect"), "."),
    ),
  ];
}
