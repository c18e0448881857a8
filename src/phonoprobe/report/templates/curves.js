// Training curves, with a band across the seeds of each condition.

function curvesPanel(study, suffix) {
  const entries = study.entries.filter((entry) => entry.curves);
  if (!entries.length) return () => {};
  const metrics = unique(entries.flatMap((entry) => Object.keys(entry.curves.metrics)));
  const metric = menu("Metric", () => {
    logarithmic.value = metric.value === "loss";
    draw();
  });
  const eachSeed = checkbox("Each seed", draw, false);
  const logarithmic = checkbox("Logarithmic", draw, metrics[0] === "loss"),
    area = plotArea("curves");
  let runs = records(study.runs);

  function traces(entry, name) {
    const { steps: x, seeds, metrics: packed } = entry.curves;
    const wanted = new Set(column(where(runs, { condition: entry.title }), "seed"));
    if (!packed[name]) return [];
    const lines = seeds
      .map((seed, place) => ({ seed, x, y: numbers(packed[name], place * x.length, (place + 1) * x.length) }))
      .filter((line) => wanted.has(line.seed));
    if (!lines.length) return [];
    const [low, high, median] = quantiles(column(lines, "y"), [...DATA.band, 0.5]),
      group = { legendgroup: entry.title };
    return [
      band(x, low, high, entry.colour, group),
      ...(eachSeed.value ? [threads(lines, entry.colour, group)] : []),
      {
        x,
        y: median,
        name: plain(`${entry.title} (${lines.length})`),
        mode: x.length > 1 ? "lines" : "markers",
        line: { color: entry.colour, dash: entry.dash, width: 2 },
        yhoverformat: ".4~g",
        ...group,
      },
    ];
  }

  function draw() {
    const name = metric.offer(metrics);
    return plot(
      area,
      entries.flatMap((entry) => traces(entry, name)),
      {
        height: 380,
        showlegend: entries.length > 1,
        xaxis: axis(capitalised(entries[0].unit), { type: "linear", exponentformat: "none" }),
        yaxis: axis(
          name,
          logarithmic.value
            ? { type: "log", minorloglabels: "complete", tickformat: "~g" }
            : { type: "linear" },
        ),
      },
    );
  }

  const thinned = entries.some(({ curves }) => curves.steps.at(-1) > curves.steps.length);
  const several = entries.some(({ curves }) => curves.seeds.length > 1);
  eachSeed.label.hidden = !several;
  addSection(
    `curves${suffix.id}`,
    `Curves${suffix.name}`,
    `Training curves${suffix.name}`,
    note(
      several ? `The median across seeds, with a band from the ${BAND}. ` : "",
      thinned ? "Each point is the mean of a stretch of steps." : "",
    ),
    toolbar(metric, logarithmic, eachSeed),
    area,
  );
  DRAWINGS.push(draw);
  return (kept) => {
    runs = kept;
    draw();
  };
}
