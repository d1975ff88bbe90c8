/** What the console said of this visitor and its site. It has no release until someone has signed in. */
export const session = {};

const tabs = new BroadcastChannel("account");

/**
 * The token and the name last as long as the tab. The token is never a cookie, so no other site's page can make use of it.
 * It fires "out" when the tab must sign in again.
 */
export const account = Object.assign(new EventTarget(), {
  /** With no token there is no sign-in, and the name is the browser's. */
  name: () => sessionStorage.getItem("name") ?? localStorage.getItem("name") ?? "",
  set(token, name) {
    sessionStorage.setItem("token", token);
    sessionStorage.setItem("name", name);
    localStorage.setItem("name", name);
    session.release = null;
  },
  signOut() {
    tabs.postMessage("out");
    leave();
  },
});

function leave() {
  sessionStorage.removeItem("token");
  session.release = null;
  account.dispatchEvent(new Event("out"));
}

tabs.addEventListener("message", leave);

export function queryOf(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return query.size ? `?${query}` : "";
}

/** Throws an Error with the fields of the API's own. */
export async function request(path, { method, body, headers } = {}) {
  // A header holds bytes, so the token goes as those of its UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode(sessionStorage.getItem("token") ?? ""));
  const response = await fetch(`api/${path}`, {
    method: method ?? (body ? "POST" : "GET"),
    body: body && JSON.stringify(body),
    headers: {
      "Content-Type": "application/json",
      "X-FastLoad-User": encodeURIComponent(account.name()),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...headers,
    },
  }).catch(() => {
    throw new Error("the console does not answer");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `the console answered ${response.status}` }));
  if (response.status === 401 && session.release) leave();
  throw Object.assign(new Error(problem.error), problem, { status: response.status });
}

export async function api(path, options) {
  return (await request(path, options)).json();
}

/** For a page that asks again and again. It may get the reply that another tab has just had. */
export const poll = (path) => api(path, { headers: { "Cache-Control": "max-age=3" } });
