import { account, api, session } from "./lib/api.js";
import { confirm } from "./lib/dialog.js";
import { fill, h } from "./lib/dom.js";
import { notice } from "./lib/outcomes.js";
import { button, failure, field } from "./lib/parts.js";
import cluster from "./pages/cluster.js";
import job from "./pages/job.js";
import overview from "./pages/overview.js";
import report from "./pages/report.js";
import run from "./pages/run.js";
import runs from "./pages/runs.js";
import signIn from "./pages/sign-in.js";
import table from "./pages/table.js";
import topic from "./pages/topic.js";
import topics from "./pages/topics.js";

const ROUTES = [
  [/^\/?$/, overview],
  [/^\/runs$/, runs],
  [/^\/runs\/([\w-]+)$/, run],
  [/^\/tables\/([\w-]+)$/, table],
  [/^\/new$/, job],
  [/^\/jobs\/([\w-]+)$/, job],
  [/^\/topics$/, topics],
  [/^\/topics\/(\w+)$/, topic],
  [/^\/new-topic$/, topic],
  [/^\/cluster$/, cluster],
  [/^\/report$/, report],
];
const main = document.querySelector("main");
let visit = new AbortController();

/** What a page gets: the name in its address, and a way to repeat something for as long as it is shown. */
function pageOf(name, query, signal) {
  const every = (seconds, step) =>
    setTimeout(async () => {
      if (signal.aborted) return;
      try {
        if (!document.hidden && (await step()) === false) return;
      } catch (error) {
        if (!signal.aborted && error.status !== 401) notice(`This page may be out of date: ${error.message}`);
      }
      every(seconds, step);
    }, seconds * 1000);
  return { name, query: new URLSearchParams(query), signal, every };
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [path, query] = location.hash.slice(1).split("?");
  const [pattern, page] = ROUTES.find(([each]) => each.test(path)) ?? [];
  let content;
  main.setAttribute("aria-busy", "true");
  try {
    if (!session.release) Object.assign(session, await api("session"));
    content = page ? await page(pageOf(path.match(pattern)[1], query, signal)) : failure("There is no such page.");
  } catch (error) {
    content =
      error.status === 401
        ? signIn(show)
        : [
            h("h1", {}, "This page cannot be shown"),
            failure(/does not fit the API/.test(error.message) ? "There is nothing at this address." : error.message),
            h("div", {}, button("Try again", show)),
          ];
  }
  if (signal.aborted) return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.replaceChildren(h("div", { class: "stack" }, content));
  main.removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1")?.textContent ?? "Not found"} · FastLoad`;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#/${path.split("/")[1] ?? ""}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
    link.hidden = link.hash === "#/topics" && Boolean(session.team);
  }
  showAccount();
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

function showAccount() {
  const who = [account.name(), session.team && `team ${session.team}`, !session.writes && "read-only"]
    .filter(Boolean)
    .join(" · ");
  fill(
    document.getElementById("account"),
    session.release &&
      h(
        "div",
        { class: "row" },
        h("small", {}, who),
        session.token
          ? button("Sign out", account.signOut, "small")
          : button(account.name() ? "Change" : "Give your name", askName, "small"),
      ),
  );
}

function askName() {
  const name = h("input", { value: account.name(), maxlength: 64, autocomplete: "username" });
  confirm({
    title: "Who are you?",
    content: field("Your name", name, "It goes into the history of what you change."),
    verb: "Use this name",
    action: async () => {
      account.set("", name.value.trim());
      Object.assign(session, await api("session"));
      showAccount();
    },
  });
}

document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", show);
account.addEventListener("out", show);
show();
