import { api, poll, queryOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { card, empty, heading, link, select } from "../lib/parts.js";
import { runGrid } from "../lib/runs.js";

const STATES = [["", "Every state"], "queued", "running", "waiting", "succeeded", "failed", "killed", "cancelled"];

export default async function runs(page) {
  const filter = { table: page.query.get("table"), state: page.query.get("state"), before: page.query.get("before") };
  const address = (change) => `#/runs${queryOf({ ...filter, before: null, ...change })}`;
  const list = h("div", {});
  const draw = async (ask = poll) => {
    const { runs, next } = await ask(`runs${queryOf(filter)}`);
    fill(
      list,
      card(
        null,
        runs.length
          ? runGrid(runs, true)
          : empty(
              queryOf(filter)
                ? "No run matches."
                : "No runs yet. Those from the command line, cron and Oozie show here too.",
            ),
        h(
          "div",
          { class: "row end" },
          filter.before && link(address({}), "Newest"),
          next && h("a", { class: "button", href: address({ before: next }) }, "Older runs"),
        ),
      ),
    );
  };
  await draw(api);
  page.every(3, draw);
  const onchange = (event) => location.assign(address({ state: event.target.value }));
  return [
    heading(
      filter.table ? `Runs of ${filter.table}` : "Runs",
      null,
      select(STATES, filter.state, { "aria-label": "State", autofocus: page.query.has("state"), onchange }),
    ),
    list,
  ];
}
