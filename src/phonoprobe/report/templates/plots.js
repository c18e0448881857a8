// What all plots share.

const [BLUE, ORANGE] = DATA.palette,
  INK = "#1b1f24",
  GREY = "#8a929b";
const DASHES = ["solid", "dash", "dot", "dashdot"];
const BAND = `${100 * DATA.band[0]}th to ${100 * DATA.band[1]}th percentile`;
DATA.studies.forEach((study) => {
  study.entries = where(DATA.entries, { study: study.name });
  study.entries.forEach((entry, place) => {
    entry.colour = DATA.palette[place % DATA.palette.length];
    entry.dash = DASHES[Math.floor(place / DATA.palette.length) % DASHES.length];
  });
});

// Plotly reads its labels as HTML.
const plain = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const plotArea = (name) => element("div", { class: "plot", "data-plot": name });

function axis(title, more = {}) {
  const lines = { gridcolor: "#eceff2", linecolor: GREY, zeroline: false, ticks: "outside", ticklen: 3 };
  return {
    title: { text: plain(title), standoff: 6 },
    automargin: true,
    exponentformat: "power",
    ...lines,
    ...more,
  };
}

const plotTitle = (text) => ({
  text: plain(text),
  font: { size: 13 },
  x: 0,
  xref: "paper",
  y: 1,
  yref: "paper",
  yanchor: "bottom",
  pad: { b: 8 },
});

function plot(area, traces, layout) {
  const shared = {
    height: 340,
    margin: { l: 55, r: 12, t: 30, b: 45 },
    font: { family: "system-ui, Phonetic, sans-serif", size: 12, color: INK },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: { namelength: -1 },
    modebar: { bgcolor: "#fff" },
    // On a touch screen, dragging scrolls the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  area.style.height = `${layout.height ?? shared.height}px`;
  return Plotly.react(
    area,
    traces,
    { ...shared, ...layout },
    {
      responsive: true,
      displaylogo: false,
      typesetMath: false,
      // Named one by one, because the default bar has a button that uploads the plot.
      modeBarButtons: [["toImage", "resetScale2d"]],
      toImageButtonOptions: { format: "svg", filename: area.dataset.plot },
    },
  );
}

function band(x, low, high, colour, more = {}) {
  const known = x
    .map((_, place) => place)
    .filter((place) => Number.isFinite(low[place]) && Number.isFinite(high[place]));
  const back = [...known].reverse();
  return {
    x: [...known, ...back].map((place) => x[place]),
    y: [...known.map((place) => low[place]), ...back.map((place) => high[place])],
    fill: "toself",
    fillcolor: `${colour}30`,
    mode: "none",
    hoverinfo: "skip",
    showlegend: false,
    ...more,
  };
}

// Many thin lines as one trace, which draws much faster than a trace for each.
function threads(lines, colour, more = {}) {
  const joined = (name) => lines.flatMap((line) => [...line[name], null]);
  return {
    x: joined("x"),
    y: joined("y"),
    text: lines.flatMap((line) => Array(line.x.length + 1).fill(plain(`seed ${line.seed}`))),
    mode: "lines",
    line: { color: colour, width: 1 },
    opacity: Math.min(0.5, 1.5 / lines.length ** 0.5),
    hovertemplate: "%{text}: %{y:.4~g}<extra></extra>",
    showlegend: false,
    ...more,
  };
}

// Each panel's first drawing. They wait until the page is laid out.
const DRAWINGS = [];

// The plots in `parent`, made anew only if their names have changed.
function plotAreas(parent, names) {
  if (String([...parent.children].map((area) => area.dataset.plot)) !== String(names)) {
    [...parent.children].forEach((area) => Plotly.purge(area));
    parent.replaceChildren(...names.map(plotArea));
  }
  return [...parent.children];
}
