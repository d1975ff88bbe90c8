import { account, api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { failure, field } from "../lib/parts.js";

export default function signIn(then) {
  const token = h("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  const name = h("input", { value: account.name(), maxlength: 64, autocomplete: "username" });
  const problem = h("div", {});
  const onsubmit = async (event) => {
    event.preventDefault();
    account.set(token.value.trim(), name.value.trim());
    try {
      await api("session");
      then();
    } catch (error) {
      fill(problem, failure(error.status === 401 ? "That is not this console's token." : error.message));
    }
  };
  return h(
    "div",
    {},
    h(
      "form",
      { class: "card stack narrow", onsubmit },
      h("h1", {}, "Sign in"),
      field("Token", token, "From the file that the site file's token_file names."),
      field("Your name", name, "It goes into the history of what you change."),
      problem,
      h("button", { type: "submit", class: "primary" }, "Sign in"),
    ),
  );
}
