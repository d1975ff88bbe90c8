import { h } from "./dom.js";

const loading = new Map();

/** Loads libraries that only some pages need, in order. */
export async function vendor(...names) {
  for (const name of names) {
    if (!loading.has(name)) loading.set(name, load(name));
    await loading.get(name);
  }
}

function load(name) {
  return new Promise((onload, reject) => {
    const onerror = () => {
      loading.delete(name);
      reject(new Error("the console does not answer"));
    };
    document.head.append(h("script", { src: `vendor/${name}.js`, onload, onerror }));
  });
}
