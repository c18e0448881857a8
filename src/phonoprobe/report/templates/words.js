// GestNet's trajectories and attention, for any word and seed.

const ALL_SEEDS = "mean";

// A word's lines in one stored table: for each its name, times, rows, and values as [seed][time].
function wordLines(table, word, nSeeds) {
  const rows = table.word.flatMap((own, row) => (own === word ? [row] : [])),
    size = table.word.length;
  const [first, end] = [rows[0], rows.at(-1) + 1];
  const values = Array.from({ length: nSeeds }, (_, seed) =>
    numbers(table.values, seed * size + first, seed * size + end),
  );
  return unique(rows.map((row) => table.line[row])).map((line) => {
    const own = rows.filter((row) => table.line[row] === line);
    return {
      name: table.names[line],
      rows: own,
      times: own.map((row) => table.time[row]),
      values: values.map((ofSeed) => own.map((row) => ofSeed[row - first])),
    };
  });
}

const meanCurve = (curves) =>
  curves[0].map((_, place) => curves.reduce((sum, curve) => sum + curve[place], 0) / curves.length);

function plotTrajectory(area, line, targets, predicted, label) {
  const x = line.times,
    spread = line.values.length > 1 ? [band(x, ...quantiles(line.values, DATA.band), ORANGE)] : [];
  return plot(
    area,
    [
      ...spread,
      {
        x,
        y: line.rows.map((row) => targets[row]),
        name: "target",
        line: { color: BLUE, dash: "dash", width: 1.5 },
      },
      { x, y: predicted, name: label, line: { color: ORANGE, width: 2.5 }, marker: { symbol: "square" } },
    ],
    {
      height: 300,
      hovermode: "x unified",
      xaxis: axis("Time point", { dtick: x.length > 15 ? 5 : 1 }),
      yaxis: axis(`${capitalised(line.name.replaceAll("_", " "))} (mm)`, {
        autorange: "reversed",
        hoverformat: ".2f",
      }),
    },
  );
}

function plotAttention(area, lines, z, label) {
  const places = lines.map((_, place) => place + 1),
    x = lines[0].times;
  const segments = {
    tickvals: places,
    ticktext: lines.map((line) => plain(line.name)),
    tickfont: { family: "Phonetic", size: 15 },
  };
  return plot(
    area,
    [
      {
        type: "heatmap",
        x,
        y: places,
        z,
        zmin: 0,
        colorscale: "Cividis",
        xgap: 1,
        ygap: 1,
        colorbar: { thickness: 10, outlinewidth: 0 },
        hovertemplate: "point %{x}: %{z:.3f}<extra></extra>",
      },
    ],
    {
      height: 300,
      title: plotTitle(`Attention, ${label}`),
      xaxis: axis("Time point", { dtick: x.length > 15 ? 5 : 1, showgrid: false }),
      yaxis: axis("Segment", { autorange: "reversed", showgrid: false, ...segments }),
    },
  );
}

function wordsPanel() {
  const entries = DATA.entries.filter((entry) => entry.words);
  if (!entries.length) return;
  const condition = conditionMenu(draw),
    seed = menu("Seed", draw);
  const word = menu("Word", draw, { attributes: { class: "ipa" } });
  const about = element("span", { class: "ipa" }),
    limit = note(),
    areas = element("div", { class: "several" });

  const described = (words, name) =>
    words.described ? where(records(words.described), { word: name })[0] : undefined;
  // The first word shown is one that harmony changes.
  const example = (words) => words.examples?.find((name) => described(words, name)?.surface !== name);

  function description(words, name) {
    const row = described(words, name);
    return row ? `/${name}/ → [${row.surface}], ${row.trigger ? "with" : "without"} a trigger` : `/${name}/`;
  }

  function draw() {
    const { words } = condition.offer(entries),
      { seeds, trajectories, attention } = words;
    limit.textContent = shortfall(seeds.length, words.of, "seeds");
    const name = word.offer(words.words ?? [], example(words)),
      number = words.words?.indexOf(name);
    const chosen = seed.offer(seeds.length > 1 ? [ALL_SEEDS, ...seeds] : seeds);
    about.textContent = name === undefined ? "" : description(words, name);
    const label = chosen === ALL_SEEDS ? `mean of ${seeds.length} seeds` : `seed ${chosen}`;
    const shown = (line) =>
      chosen === ALL_SEEDS ? meanCurve(line.values) : line.values[seeds.indexOf(chosen)];
    const movements = trajectories ? wordLines(trajectories, number, seeds.length) : [];
    const segments = attention ? wordLines(attention, number, seeds.length) : [];
    const places = plotAreas(areas, [
      ...movements.map(() => "trajectory"),
      ...(segments.length ? ["attention"] : []),
    ]);
    return Promise.all([
      ...movements.map((line, place) =>
        plotTrajectory(places[place], line, numbers(trajectories.target), shown(line), label),
      ),
      segments.length && plotAttention(places.at(-1), segments, segments.map(shown), label),
    ]);
  }

  addSection(
    "words",
    "Words",
    "Trajectories and attention",
    note(`Up is more constricted, and lighter is more attention. Bands span the ${BAND} of the seeds.`),
    toolbar(condition, word, seed, about),
    areas,
    limit,
  );
  DRAWINGS.push(draw);
}
