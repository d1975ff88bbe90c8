import { h } from "./dom.js";

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * Bars, stacked if there are several series. Each series is a name, its values, the name of a colour in the style
 * sheet, and perhaps which of its values are marked.
 */
export function bars(title, labels, series, format, signal) {
  const style = (tone, marks) => ({
    backgroundColor: colour(tone),
    maxBarThickness: 28,
    borderRadius: 2,
    borderSkipped: false,
    borderColor: colour("text"),
    borderWidth: marks?.map((marked) => (marked ? 2 : 0)) ?? 0,
  });
  return chart("bar", { title, labels, series, format, signal }, style);
}

/** As bars, but as lines. */
export function lines(title, labels, series, format, signal) {
  const style = (tone, marks) => ({
    borderColor: colour(tone),
    backgroundColor: colour(tone),
    borderWidth: 2,
    clip: false,
    pointRadius: marks.map((marked) => (marked ? 6 : 2)),
    pointStyle: marks.map((marked) => (marked ? "rectRot" : "circle")),
    pointBackgroundColor: marks.map((marked) => colour(marked ? "warn" : tone)),
  });
  return chart("line", { title, labels, series, format, signal }, style);
}

function chart(type, { title, labels, series, format, signal }, style) {
  const canvas = h("canvas", {
    role: "img",
    "aria-label": `${title}. ${series.map(([name, values]) => `Latest ${name}: ${format(values.at(-1))}`).join(". ")}`,
  });
  const holder = h("div", { class: "chart" }, canvas);
  const ticks = { color: colour("soft"), maxTicksLimit: 5 };
  const stacked = type === "bar";
  const label = (point) =>
    `${point.dataset.label}: ${format(point.raw)}${series[point.datasetIndex][3]?.[point.dataIndex] ? ", moved" : ""}`;
  const drawn = new globalThis.Chart(canvas, {
    type,
    data: { labels, datasets: series.map(([label, data, tone, marks]) => ({ label, data, ...style(tone, marks) })) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: {
          display: series.length > 1,
          position: "bottom",
          labels: { boxWidth: 10, boxHeight: 10, color: colour("soft") },
        },
        tooltip: { callbacks: { label } },
      },
      scales: {
        x: {
          stacked,
          offset: true,
          grid: { display: false },
          ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 12 },
        },
        y: {
          stacked,
          beginAtZero: stacked || series.length === 1,
          border: { display: false },
          grid: { color: colour("line") },
          ticks: {
            ...ticks,
            precision: series.every(([, values]) => values.every((value) => Number.isInteger(value ?? 0)))
              ? 0
              : undefined,
            callback: (number) => format(number),
          },
        },
      },
    },
  });
  signal.addEventListener("abort", () => drawn.destroy());
  return holder;
}
