// One claim at every checkpoint, for all conditions.

function claimsPanel(study, suffix) {
  const entries = study.entries.filter((entry) => entry.claims?.pooled.rows.length);
  const rows = entries.flatMap((entry) => records(entry.claims.pooled));
  if (unique(column(rows, "step")).length < 2) return;
  const claim = menu("Claim", draw),
    eachSeed = checkbox("Each seed", draw, true),
    area = plotArea("claims");
  const reasons = note();

  function traces(entry, name) {
    const own = where(records(entry.claims.pooled), { claim: name }),
      x = column(own, "step");
    const bySeed =
      eachSeed.value && entry.claims.seeds ? where(records(entry.claims.seeds), { claim: name }) : [];
    const lines = unique(column(bySeed, "seed")).map((seed) => {
      const points = where(bySeed, { seed });
      return { seed, x: column(points, "step"), y: column(points, "obtained") };
    });
    const interval = (row) => (row.low === null ? "" : ` [${formatted(row.low)}, ${formatted(row.high)}]`);
    const group = { legendgroup: entry.title };
    return [
      band(x, column(own, "low"), column(own, "high"), entry.colour, group),
      ...(lines.length > 1 ? [threads(lines, entry.colour, group)] : []),
      {
        x,
        y: column(own, "obtained"),
        name: plain(entries.length > 1 ? entry.title : "obtained"),
        mode: "lines+markers",
        line: { color: entry.colour, dash: entry.dash, width: 2 },
        ...group,
        text: own.map((row) =>
          plain(`${formatted(row.obtained)}${interval(row)}, n = ${row.n}: ${row.verdict}`),
        ),
        hovertemplate: "%{x}: %{text}<extra></extra>",
      },
    ];
  }

  function draw() {
    const name = claim.offer(unique(column(rows, "claim"))),
      own = where(rows, { claim: name });
    const steps = ascending(column(own, "step")),
      { published } = own[0];
    const line = { color: INK, dash: "dot", width: 1.5 };
    const reference = {
      x: [steps[0], steps.at(-1)],
      y: [published, published],
      name: "published",
      mode: "lines",
      line,
    };
    const untested = unique(column(where(own, { obtained: null }), "reason")).filter(Boolean);
    reasons.textContent = untested.length
      ? `Where points are missing: ${untested.slice(0, 3).join("; ")}.`
      : "";
    return plot(
      area,
      [...entries.flatMap((entry) => traces(entry, name)), ...(published === null ? [] : [reference])],
      {
        showlegend: true,
        xaxis: axis(capitalised(entries[0].unit), { exponentformat: "none" }),
        yaxis: axis(name),
      },
    );
  }

  eachSeed.label.hidden = !entries.some((entry) => entry.claims.seeds);
  addSection(
    `checkpoints${suffix.id}`,
    `Checkpoints${suffix.name}`,
    `Claims across checkpoints${suffix.name}`,
    note("What was obtained at each checkpoint, with its 95% interval."),
    toolbar(claim, eachSeed),
    area,
    reasons,
  );
  DRAWINGS.push(draw);
}
