// The table of a study's runs. Its filter also picks the runs that the curves show.

const COMPARISONS = {
  "<": (cell, value) => cell < value,
  "<=": (cell, value) => cell <= value,
  ">": (cell, value) => cell > value,
  ">=": (cell, value) => cell >= value,
};
const MOST_ROWS = 1000;
const asNumber = (cell) => (cell === null || cell === "" ? NaN : Number(cell));

// A term compares one column with a value, as in `loss<4`, or is text to look for in any.
function runTest(term, columns) {
  const [, name, sign, value] = term.match(/^\+?(.+?)(<=|>=|!=|<|>|=)(.+)$/) ?? [];
  if (!columns.includes(name)) {
    return (run) => columns.some((key) => formatted(run[key]).toLowerCase().includes(term.toLowerCase()));
  }
  if (sign in COMPARISONS) return (run) => COMPARISONS[sign](asNumber(run[name]), Number(value));
  const equals = (cell) =>
    [value, ...value.split(",")].some((one) => formatted(cell) === one || asNumber(cell) === asNumber(one));
  return (run) => equals(run[name]) === (sign === "=");
}

// Numbers by value, text by alphabet, and empty cells last in either direction.
function runOrder(name, direction) {
  return (one, other) => {
    const [first, second] = [one[name] ?? "", other[name] ?? ""];
    if (first === "" || second === "") return (first === "") - (second === "");
    const difference = first - second;
    return (
      direction *
      (Number.isNaN(difference) ? String(first).localeCompare(second, "en", { numeric: true }) : difference)
    );
  };
}

function runsPanel(study, suffix, filtered) {
  const runs = records(study.runs);
  const columns = study.runs.columns.filter((name) => name !== "condition" || study.entries.length > 1);
  const kinds = Object.fromEntries(
    columns.map((name) => [
      name,
      study.settings.includes(name)
        ? "setting"
        : runs.some((run) => typeof run[name] === "number")
          ? "number"
          : "",
    ]),
  );
  const colours = new Map(study.entries.map((entry) => [entry.title, entry.colour]));
  const example = study.settings.length
    ? `${study.settings[0]}=${runs[0][study.settings[0]] ?? ""}`
    : "outcome=finished";
  const filter = element("input", {
    type: "search",
    "aria-label": "Filter",
    placeholder: `any text, or: seed<10 ${example}`,
  });
  const count = element("output"),
    body = element("tbody"),
    label = labelled("Filter", filter, count);
  let order = () => 0;

  function cell(run, name) {
    const made = element("td", { class: kinds[name] }, formatted(run[name]));
    if (name === "condition")
      made.prepend(element("span", { class: "swatch", style: `background: ${colours.get(run[name])}` }));
    return made;
  }

  function show() {
    const tests = filter.value
      .split(/\s+/)
      .filter(Boolean)
      .map((term) => runTest(term, columns));
    const kept = runs.filter((run) => tests.every((test) => test(run))).sort(order);
    body.replaceChildren(
      ...kept.slice(0, MOST_ROWS).map((run) => element("tr", {}, ...columns.map((name) => cell(run, name)))),
    );
    count.value = `${kept.length} of ${runs.length}${kept.length > MOST_ROWS ? `; the first ${MOST_ROWS} are listed` : ""}`;
    return kept;
  }

  const headings = columns.map((name) => {
    const heading = element("th", { class: kinds[name] }, element("button", {}, name));
    heading.addEventListener("click", () => {
      const descending = heading.getAttribute("aria-sort") === "ascending";
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      order = runOrder(name, descending ? -1 : 1);
      show();
    });
    return heading;
  });
  label.className = "wide";
  filter.addEventListener("input", () => filtered(show()));
  addSection(
    `runs${suffix.id}`,
    `Runs${suffix.name}`,
    `Runs${suffix.name}`,
    note(
      study.settings.length
        ? "Only the settings that differ are shown, in blue, as you would type them. "
        : "",
      "Click a heading to sort. The filter also picks the runs in the curves below.",
    ),
    toolbar(label),
    element(
      "div",
      { class: "scroll runs" },
      element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body),
    ),
  );
  show();
}
