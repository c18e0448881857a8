// Lay out every section at once, then draw one plot at a time, so that the page answers meanwhile.

for (const study of DATA.studies) {
  const suffix =
    DATA.studies.length > 1
      ? { id: `-${study.name.toLowerCase()}`, name: ` of ${study.name}` }
      : { id: "", name: "" };
  runsPanel(study, suffix, (runs) => showCurves(runs));
  const showCurves = curvesPanel(study, suffix);
  claimsPanel(study, suffix);
}
wordsPanel();
progressionPanel();
interpolationPanel();
lassosPanel();
document
  .querySelector("nav")
  .append(
    ...[...document.querySelectorAll("section")].map((section) =>
      element("a", { href: `#${section.id}` }, section.dataset.name),
    ),
  );

await document.fonts.load("12px Phonetic");
for (const draw of DRAWINGS) {
  await new Promise((resume) => setTimeout(resume));
  await draw();
}
document.body.dataset.drawn = "";
