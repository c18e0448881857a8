// A generator's outputs: a strip of clips to choose from, and the chosen one in full.

function transcribed(clip, none = "unanalysable") {
  if (!("transcription" in clip)) return "";
  return clip.transcription === null ? none : `[${String(clip.transcription).replaceAll(" ", "")}]`;
}

function clipViewer(choose, caption) {
  const tiles = element("div", { class: "tiles" }),
    area = plotArea("spectrogram"),
    limit = note();
  const player = element("audio", { controls: "" }),
    heard = element("span", { class: "ipa" }),
    remark = element("span", { class: "note" });
  let latest;

  function tile(clip, spectrogram) {
    const made = element(
      "button",
      { class: "tile" },
      thumbnail(spectrogram),
      element("span", { class: "ipa" }, transcribed(clip, "?")),
      element("small", {}, caption(clip)),
    );
    made.addEventListener("click", () => choose(clip));
    return (clip.tile = made);
  }

  // Resolves when `chosen` is drawn. A later call overtakes one that is still decoding.
  async function show(entry, table, clips, chosen) {
    const call = (latest = {}),
      audio = (clip) => table.audio[records(table).indexOf(clip)];
    limit.textContent = [
      entry.source,
      table.columns.includes("transcription")
        ? "Transcriptions are model-labelled, unless a listener has corrected them."
        : "",
      shortfall(table.rows.length, table.of, "clips"),
      entry.clips.exact ? "" : "To fit, the audio is stored as 8-bit μ-law: measure the run's own files.",
    ].join(" ");
    tiles.hidden = area.hidden = player.parentElement.hidden = !chosen;
    if (!chosen) return;
    player.src = `data:audio/wav;base64,${audio(chosen).wav}`;
    const spectrograms = await Promise.all(clips.map((clip) => analysed(audio(clip))));
    if (call !== latest) return;
    const strip = clips.map((clip, place) => clip.tile ?? tile(clip, spectrograms[place]));
    if (strip[0] !== tiles.firstChild) tiles.replaceChildren(...strip);
    clips.forEach((clip) => clip.tile.setAttribute("aria-pressed", clip === chosen));
    heard.textContent = transcribed(chosen);
    const listener =
      chosen.labelled_by && chosen.labelled_by !== "model" && `labelled by ${chosen.labelled_by}`;
    remark.textContent = [`step ${chosen.step}`, caption(chosen), chosen.violations, listener]
      .filter(Boolean)
      .join(" · ");
    await plotSpectrogram(area, spectrograms[clips.indexOf(chosen)]);
  }

  // Choosing another clip interrupts this one, which is no error.
  const play = () =>
    player.play().catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
  return {
    parts: [tiles, element("div", { class: "heard" }, player, heard, remark), area, limit],
    show,
    play,
  };
}

function progressionPanel() {
  const entries = DATA.entries.filter((entry) => entry.clips?.progression);
  if (!entries.length) return;
  const condition = conditionMenu(draw),
    seed = menu("Seed", draw),
    step = slider("Checkpoint", draw);
  let number;
  const viewer = clipViewer(
    (clip) => {
      number = clip.number;
      draw();
      viewer.play();
    },
    (clip) => `output ${clip.number}`,
  );

  function draw() {
    const entry = condition.offer(entries),
      table = entry.clips.progression;
    const ofSeed = where(records(table), { seed: seed.offer(ascending(column(records(table), "seed"))) });
    const clips = where(ofSeed, { step: step.offer(ascending(column(ofSeed, "step"))) });
    return viewer.show(entry, table, clips, where(clips, { number })[0] ?? clips[0]);
  }

  addSection(
    "progression",
    "Audio",
    "Outputs through training",
    note("The same latent vectors at every checkpoint. Click a spectrogram to hear it."),
    toolbar(condition, seed, step),
    ...viewer.parts,
  );
  DRAWINGS.push(draw);
}

function interpolationPanel() {
  const entries = DATA.entries.filter((entry) => entry.clips?.interpolation);
  if (!entries.length) return;
  const condition = conditionMenu(draw),
    seed = menu("Seed", draw),
    set = menu("Set", draw),
    value = slider("Value", draw);
  const viewer = clipViewer(
    (clip) => {
      value.value = clip.value;
      draw();
      viewer.play();
    },
    (clip) => `${clip.variable} = ${formatted(clip.value)}`,
  );

  function draw() {
    const entry = condition.offer(entries),
      table = entry.clips.interpolation;
    const ofSeed = where(records(table), { seed: seed.offer(ascending(column(records(table), "seed"))) });
    const clips = where(ofSeed, { set: set.offer(ascending(column(ofSeed, "set"))) }).sort(
      (one, other) => one.value - other.value,
    );
    return viewer.show(entry, table, clips, where(clips, { value: value.offer(column(clips, "value")) })[0]);
  }

  addSection(
    "interpolation",
    "Interpolation",
    "One latent, interpolated",
    note(
      "Within a set one latent variable moves, and the others stay fixed. Click a spectrogram to hear it.",
    ),
    toolbar(condition, seed, set, value),
    ...viewer.parts,
  );
  DRAWINGS.push(draw);
}
