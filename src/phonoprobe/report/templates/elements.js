// Elements and controls. Children that are strings become text, never markup.

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const note = (...text) => element("p", { class: "note" }, ...text);
const toolbar = (...controls) =>
  element("div", { class: "controls" }, ...controls.map((one) => one.label ?? one));
const labelled = (name, ...parts) => element("label", {}, element("span", {}, name), ...parts);

function addSection(id, name, heading, ...children) {
  const section = element("section", { id, "data-name": name }, element("h2", {}, heading), ...children);
  document.querySelector("main").insertBefore(section, document.getElementById("figures"));
  return section;
}

// A menu of any values. It keeps its choice when the values change, and hides when there is no choice.
function menu(name, changed, { text = String, attributes = {} } = {}) {
  const select = element("select", { "aria-label": name, ...attributes });
  let values = [];
  select.addEventListener("change", changed);
  return {
    label: labelled(name, select),
    get value() {
      return values[select.selectedIndex];
    },
    set value(wanted) {
      select.selectedIndex = Math.max(0, values.indexOf(wanted));
    },
    offer(offered, first) {
      const chosen = offered.includes(this.value) ? this.value : first;
      if (offered.length !== values.length || offered.some((value, place) => value !== values[place])) {
        values = offered;
        select.replaceChildren(...values.map((value) => new Option(text(value))));
      }
      this.value = chosen;
      this.label.hidden = values.length < 2;
      return this.value;
    },
  };
}

// A slider over any ordered values. It starts at the last.
function slider(name, changed) {
  const input = element("input", { type: "range", min: 0, "aria-label": name }),
    shown = element("output");
  const label = labelled(name, input, shown);
  let values = [];
  label.className = "wide";
  input.addEventListener("input", changed);
  return {
    label,
    get value() {
      return values[input.valueAsNumber];
    },
    set value(wanted) {
      input.value = values.includes(wanted) ? values.indexOf(wanted) : values.length - 1;
    },
    offer(offered) {
      const chosen = this.value;
      values = offered;
      input.max = values.length - 1;
      this.value = chosen;
      input.disabled = values.length < 2;
      shown.value = formatted(this.value);
      input.setAttribute("aria-valuetext", shown.value);
      return this.value;
    },
  };
}

function checkbox(name, changed, checked) {
  const input = element("input", { type: "checkbox" });
  input.checked = checked;
  input.addEventListener("change", changed);
  return {
    label: element("label", {}, input, name),
    get value() {
      return input.checked;
    },
    set value(on) {
      input.checked = on;
    },
  };
}

const conditionMenu = (changed) => menu("Condition", changed, { text: (entry) => entry.title });

function formatted(value) {
  if (typeof value !== "number") return String(value ?? "");
  return String(
    Number.isInteger(value) || Math.abs(value) > 999 ? Math.round(value) : Number(value.toPrecision(3)),
  );
}

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Says what was left out to keep the page small.
const shortfall = (shown, all, things) =>
  shown < all ? ` This page holds ${shown} of ${all} ${things}.` : "";
