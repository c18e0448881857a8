// The page's data, unpacked. The forms are those of packing.py.

const stored = (id) => JSON.parse(document.getElementById(id).textContent);
const DATA = stored("data");
stored("details").forEach((details, number) => Object.assign(DATA.entries[number], details));

function bytes(base64) {
  const text = atob(base64),
    array = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) array[place] = text.charCodeAt(place);
  return array.buffer;
}

// The values from `start` to `end` of a packed array.
function numbers(packed, start, end) {
  packed.array ??=
    "floats" in packed ? new Float32Array(bytes(packed.floats)) : new Uint16Array(bytes(packed.levels));
  const part = Array.from(packed.array.subarray(start, end));
  return "floats" in packed
    ? part
    : part.map((level) => (level === 65535 ? NaN : packed.low + level * packed.unit));
}

function records(table) {
  const record = (row) => Object.fromEntries(row.map((cell, place) => [table.columns[place], cell]));
  return (table.records ??= table.rows.map(record));
}

const unique = (values) => [...new Set(values)];
const ascending = (values) => unique(values).sort((one, other) => one - other);
const column = (rows, name) => rows.map((row) => row[name]);
const where = (rows, wanted) =>
  rows.filter((row) => Object.keys(wanted).every((key) => row[key] === wanted[key]));

// Quantiles across curves of one length, interpolated as in R and NumPy.
function quantiles(curves, shares) {
  const sorted = curves[0].map((_, place) =>
    Float64Array.from(column(curves, place).filter(Number.isFinite)).sort(),
  );
  return shares.map((share) =>
    sorted.map((values) => {
      const place = share * (values.length - 1),
        below = values[Math.floor(place)];
      return below + (values[Math.ceil(place)] - below) * (place % 1);
    }),
  );
}
