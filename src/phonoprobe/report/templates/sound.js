// Spectrograms of the embedded audio: wide-band, pre-emphasised and in greys, as in Praat.

const WINDOW_SECONDS = 0.008,
  FRAMES = 320,
  BINS = 80,
  RANGE_DB = 50;
const darkness = (share) => share ** 1.6; // light enough for formants to stand out
const GREYS = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, `hsl(0, 0%, ${100 * (1 - darkness(share))}%)`]);

async function analysed(audio) {
  if (!audio.spectrogram) {
    const rate = Math.max(audio.rate, 8000); // the least that browsers decode
    const samples = (
      await new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes(audio.wav))
    ).getChannelData(0);
    audio.spectrogram = {
      seconds: samples.length / rate,
      kilohertz: rate / 2000,
      decibels: decibels(samples, rate),
    };
  }
  return audio.spectrogram;
}

// As [bin][frame], relative to the loudest point. The windows are so short that a plain Fourier sum is fast.
function decibels(samples, rate) {
  const size = Math.round(WINDOW_SECONDS * rate),
    emphasis = Math.exp((-2 * Math.PI * 50) / rate);
  const padded = new Float32Array(samples.length + size);
  samples.forEach((sample, place) => {
    padded[place + (size >> 1)] = sample - emphasis * (samples[place - 1] ?? 0);
  });
  let loudest = 1e-12;
  const power = Array.from({ length: BINS }, (_, bin) => {
    const wave = (shape) =>
      Float32Array.from(
        { length: size },
        (_, place) =>
          Math.sin((Math.PI * (place + 0.5)) / size) ** 2 * shape((Math.PI * (bin + 0.5) * place) / BINS),
      );
    const cosine = wave(Math.cos),
      sine = wave(Math.sin),
      row = new Float32Array(FRAMES);
    for (let frame = 0; frame < FRAMES; frame++) {
      const start = Math.floor(((frame + 0.5) * samples.length) / FRAMES);
      let real = 0,
        imaginary = 0;
      for (let place = 0; place < size; place++) {
        real += padded[start + place] * cosine[place];
        imaginary += padded[start + place] * sine[place];
      }
      row[frame] = real ** 2 + imaginary ** 2;
      loudest = Math.max(loudest, row[frame]);
    }
    return row;
  });
  return power.map((row) => row.map((value) => Math.max(-RANGE_DB, 10 * Math.log10(value / loudest))));
}

function thumbnail({ decibels }) {
  const canvas = element("canvas", { width: FRAMES, height: BINS }),
    image = new ImageData(FRAMES, BINS);
  decibels.forEach((row, bin) =>
    row.forEach((level, frame) => {
      image.data[4 * ((BINS - 1 - bin) * FRAMES + frame) + 3] = 255 * darkness(1 + level / RANGE_DB);
    }),
  );
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function plotSpectrogram(area, { seconds, kilohertz, decibels }) {
  const dx = seconds / FRAMES,
    dy = kilohertz / BINS;
  return plot(
    area,
    [
      {
        type: "heatmap",
        z: decibels,
        x0: dx / 2,
        dx,
        y0: dy / 2,
        dy,
        zmin: -RANGE_DB,
        zmax: 0,
        zsmooth: "fast",
        colorscale: GREYS,
        showscale: false,
        hovertemplate: "%{x:.3f} s, %{y:.2f} kHz: %{z:.0f} dB<extra></extra>",
      },
    ],
    {
      height: 280,
      margin: { l: 50, r: 4, t: 8, b: 42 },
      xaxis: axis("Time (s)", { mirror: true, showgrid: false }),
      yaxis: axis("Frequency (kHz)", { mirror: true, showgrid: false }),
    },
  );
}
