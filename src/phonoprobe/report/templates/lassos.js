// Which latent variables predict a property of the outputs.

const MOST_NAMED = 3;

function plotLasso(area, target, variables, estimates) {
  const ranked = variables
    .map((name, place) => ({ name, estimate: estimates[place] }))
    .filter((one) => Number.isFinite(one.estimate))
    .sort((one, other) => Math.abs(other.estimate) - Math.abs(one.estimate));
  const named = ranked.slice(0, MOST_NAMED).filter((one) => one.estimate);
  const points = (name, colour, symbol, size, wanted) => {
    const own = ranked.filter((one) => wanted(one.estimate));
    return {
      x: own.map((one) => ranked.indexOf(one) + 1),
      y: own.map((one) => Math.abs(one.estimate)),
      name,
      text: own.map((one) => plain(`${one.name}: ${formatted(one.estimate)}`)),
      hoverinfo: "text",
      mode: "markers",
      marker: { color: colour, symbol, size },
      cliponaxis: false,
    };
  };
  return plot(
    area,
    [
      points("positive", BLUE, "triangle-up", 8, (estimate) => estimate > 0),
      points("negative", ORANGE, "triangle-down", 8, (estimate) => estimate < 0),
      points("zero", GREY, "circle", 3, (estimate) => estimate === 0),
    ],
    {
      height: 290,
      title: plotTitle(target),
      legend: { x: 1, xanchor: "right", y: 1 },
      xaxis: axis("Rank of the latent variable"),
      yaxis: axis("Size of the coefficient", { rangemode: "tozero" }),
      annotations: named
        .map((one, place) => ({
          x: place + 1,
          y: Math.abs(one.estimate),
          text: plain(one.name),
          xanchor: "left",
          ax: 16 + 36 * place,
          ay: 0,
          bgcolor: "#fff",
          arrowcolor: GREY,
          arrowwidth: 1,
          arrowhead: 0,
          standoff: 5,
        }))
        .reverse(),
    },
  );
}

function lassosPanel() {
  const entries = DATA.entries.filter((entry) => entry.lassos);
  if (!entries.length) return;
  const condition = conditionMenu(draw),
    seed = menu("Seed", draw),
    step = slider("Checkpoint", draw);
  const areas = element("div", { class: "several" }),
    limit = note();

  function draw() {
    const { lassos } = condition.offer(entries),
      fits = records(lassos.fits),
      size = lassos.variables.length;
    const ofSeed = where(fits, { seed: seed.offer(lassos.seeds) });
    const shown = where(ofSeed, { step: step.offer(ascending(column(ofSeed, "step"))) });
    const places = plotAreas(
      areas,
      shown.map(() => "lasso"),
    );
    limit.textContent = shortfall(lassos.seeds.length, lassos.of, "seeds");
    return Promise.all(
      shown.map((fit, place) => {
        const start = fits.indexOf(fit) * size;
        return plotLasso(
          places[place],
          fit.target,
          lassos.variables,
          numbers(lassos.estimates, start, start + size),
        );
      }),
    );
  }

  addSection(
    "lassos",
    "Lassos",
    "Latent variables by lasso",
    note(
      "Each plot ranks the latent variables by how well they predict one model-labelled property of the outputs.",
    ),
    toolbar(condition, seed, step),
    areas,
    limit,
  );
  DRAWINGS.push(draw);
}
