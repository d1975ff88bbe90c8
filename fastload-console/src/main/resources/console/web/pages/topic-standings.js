import { difference } from "../editor/difference.js";
import { api, session } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { button, card, choice, grid, row } from "../lib/parts.js";

const DEEDS = { publish: "Published revision", rollback: "Rolled back to revision", withdraw: "Withdrew the topic" };

export const forceBox = (box) =>
  choice(box, "Force it, even if old packets no longer fit, columns go, or a table with no rows gets other types");

/** What a change of a topic came to, and then what went wrong at collectors. */
export const outcomeOf = ({ name, env, revision, problems }) => [
  revision ? `Revision ${revision} runs in ${env}.` : `${name} is withdrawn from ${env}.`,
  ...problems,
];

/** What runs in each environment, and how to change that. Show puts a revision in the editor. */
export function standingsCard(name, environments, { show, reload }) {
  const [test, prod] = ["test", "prod"].map((env) => environments.find(({ listed }) => listed.env === env));
  const ask = (verb, path, body, ...content) => {
    const force = h("input", { type: "checkbox" });
    const promotes = path === "promote";
    confirm({
      title: `${verb} ${name}?`,
      verb,
      danger: !promotes,
      content: [
        content.map((part) => (typeof part === "string" ? h("p", {}, part) : part)),
        promotes && forceBox(force),
      ],
      action: () =>
        api(`topics/${name}/${path}`, { body: { ...body, ...(promotes && { force: force.checked }) } })
          .then(outcomeOf)
          .finally(reload),
    });
  };
  const actions = ({ listed: { env, revision }, yaml, earlier }) =>
    row(
      button(`Show ${env}`, () => show({ revision, yaml }), "small"),
      session.writes && [
        env === "test" &&
          prod?.listed.revision !== revision &&
          button(
            "Promote to prod",
            () =>
              ask(
                "Promote",
                "promote",
                { revision },
                `Collectors in prod run revision ${revision} from now on.`,
                prod && difference(prod.yaml, yaml, "What changes in prod"),
              ),
            "small primary",
          ),
        earlier != null &&
          button(
            `Roll back ${env}`,
            () =>
              ask("Roll back", "rollback", { env, revision }, `Collectors in ${env} go back to revision ${earlier}.`),
            "small",
          ),
        button(
          `Withdraw from ${env}`,
          () =>
            ask(
              "Withdraw",
              "withdraw",
              { env, revision },
              `Collectors in ${env} stop parsing it. Its tables stay, and its packets are kept as rejected, for as long as there is room.`,
            ),
          "small",
        ),
      ],
    );
  return card(
    null,
    environments.length
      ? grid(environments, [
          ["Environment", ({ listed }) => listed.env],
          ["Runs", ({ listed }) => `Revision ${listed.revision}`],
          ["Tables", ({ listed }) => listed.tables.join(", "), "wraps"],
          ["Since", ({ listed }) => [format.when(listed.at), h("small", {}, listed.by)], "wraps"],
          ["Actions", actions, "wraps"],
        ])
      : h("p", {}, "The topic is withdrawn, and runs nowhere."),
    test &&
      prod &&
      test.listed.revision !== prod.listed.revision &&
      h(
        "details",
        {},
        h("summary", {}, "How test differs from prod"),
        difference(prod.yaml, test.yaml, "How test differs from prod"),
      ),
  );
}

export function historyCard(changes, show) {
  return card(
    "Who did what",
    h(
      "div",
      { class: "history" },
      grid(changes, [
        ["When", (each) => format.clock(each.at)],
        ["Who", (each) => each.by, "wraps"],
        ["What", (each) => `${DEEDS[each.action]} ${each.revision ?? ""} in ${each.env}`, "wraps"],
        ["Actions", (each) => each.yaml && button("Show in the editor", () => show(each), "small")],
      ]),
    ),
  );
}
