const all = selector => [...document.querySelectorAll(selector)];
const [table, form, shown, more] = ["tumours", "filters", "shown", "more"]
  .map(id => document.getElementById(id));
const pageSize = Number(table.dataset.pageSize);
const rows = [...table.tBodies[0].rows].map(element => ({ element, tags: element.dataset.tags.split(" ") }));
let limit = pageSize;

const textOf = row => row.text ??= [...row.element.cells].map(cell => cell.textContent).join("\n").toLowerCase();

const chosenTags = () => [
  ...all("#filters select").map(select => select.value).filter(Boolean),
  ...all(".chart [aria-pressed=true]").map(bar => bar.dataset.tag),
];

// Only the rows in view are in the document, which keeps a large cohort quick.
function show() {
  const wanted = chosenTags();
  const search = form.querySelector("input").value.trim().toLowerCase();
  const matching = rows.filter(row =>
    wanted.every(tag => row.tags.includes(tag)) && (!search || textOf(row).includes(search)));
  const visible = matching.slice(0, limit).map(row => row.element);
  table.tBodies[0].replaceChildren();
  visible.forEach(element => {
    element.hidden = false;
    [...element.cells].slice(4).forEach(cell => cell.dataset.title = headings[cell.cellIndex].textContent);
    table.tBodies[0].append(element);
  });
  more.hidden = visible.length === matching.length;
  shown.textContent = `${matching.length} of ${rows.length} match; ${visible.length} shown.`;
  drawCharts(matching);
  remember(visible);
}

// The filter and the order are kept in the address, which each tumour's page links back to.
function remember(visible) {
  const sorted = headings.findIndex(heading => heading.ariaSort);
  const state = new URLSearchParams({
    search: form.querySelector("input").value, tags: chosenTags(), limit, sorted, order: headings[sorted]?.ariaSort ?? "",
  });
  visible.forEach(element => element.querySelector("a").hash = state);
  if (origin !== "null" || location.protocol === "file:") history.replaceState(null, "", `#${state}`);
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1)), tags = state.get("tags")?.split(",") ?? [];
  form.querySelector("input").value = state.get("search") ?? "";
  all("#filters option").forEach(option => option.selected = Boolean(option.value) && tags.includes(option.value));
  all(".chart button").forEach(bar => bar.ariaPressed = String(tags.includes(bar.dataset.tag)));
  if (state.get("order") && headings[state.get("sorted")]) sort(Number(state.get("sorted")), state.get("order") === "ascending" ? 1 : -1);
  limit = Number(state.get("limit")) || pageSize;
  show();
}

function drawCharts(matching) {
  const counts = {};
  matching.forEach(row => row.tags.forEach(tag => counts[tag] = (counts[tag] ?? 0) + 1));
  for (const chart of all(".chart")) {
    const bars = [...chart.querySelectorAll("button")].map(bar => [bar, counts[bar.dataset.tag] ?? 0]);
    const most = Math.max(1, ...bars.map(([, count]) => count));
    for (const [bar, count] of bars) {
      bar.querySelector("b").textContent = count;
      bar.querySelector("i").style.width = `${100 * count / most}%`;
    }
  }
}

function showFirst() { limit = pageSize; show(); }
const release = bars => bars.forEach(bar => bar.ariaPressed = "false");

all(".chart button").forEach(bar => bar.addEventListener("click", () => {
  const pressed = bar.ariaPressed !== "true";
  release(bar.parentElement.querySelectorAll("button"));
  bar.ariaPressed = String(pressed);
  showFirst();
}));
form.addEventListener("input", showFirst);
form.addEventListener("submit", event => event.preventDefault());
form.addEventListener("reset", () => { release(all(".chart button")); setTimeout(showFirst); });
more.addEventListener("click", () => { limit += 5 * pageSize; show(); });

const headings = all("#tumours th");
const natural = new Intl.Collator("en", { numeric: true });
function sort(column, sign) {
  headings.forEach(other => other.removeAttribute("aria-sort"));
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  for (const row of rows) {
    const cell = row.element.cells[column], text = cell.dataset.value ?? cell.textContent;
    row.key = text && isFinite(text) ? Number(text) : text;
  }
  const isNumber = row => typeof row.key === "number";
  rows.sort((a, b) => sign * (isNumber(a) && isNumber(b)
    ? a.key - b.key
    : isNumber(b) - isNumber(a) || natural.compare(a.key, b.key)));
}
headings.forEach((heading, column) => heading.addEventListener("click", () => {
  sort(column, heading.ariaSort === "ascending" ? -1 : 1);
  showFirst();
}));
restore();
