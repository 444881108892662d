const LEGEND_CHARACTER_PX = 7;
const LEGEND_SYMBOL_PX = 28;

// Fits the chart's definition to its figure, with as many legend columns as have room.
function draw(figure) {
  const holder = figure.querySelector(".chart");
  const spec = JSON.parse(figure.querySelector("script").textContent);
  const width = holder.clientWidth;
  const lines = new Set(Object.values(spec.datasets).flat().flatMap((row) => (row.entry ?? "").split("\n")));
  const longest = Math.max(...[...lines].map((line) => line.length));
  const columns = Math.max(1, Math.floor((width - 50) / (longest * LEGEND_CHARACTER_PX + LEGEND_SYMBOL_PX)));
  Object.assign(spec.config.legend, { orient: "bottom", columns });
  Object.assign(spec, { width, autosize: { type: "fit-x", contains: "padding" } });
  holder.replaceChildren(document.createElement("div"));
  vegaEmbed(holder.firstChild, spec, { renderer: "svg", actions: false });
}

// A figure has no width while hidden, so this draws it when it is first shown, and again when its width changes.
const drawnWidths = new Map();
const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width > 0 && drawnWidths.get(target) !== contentRect.width) {
      drawnWidths.set(target, contentRect.width);
      setTimeout(() => target.hidden ? drawnWidths.delete(target) : draw(target));
    }
  }
});

function setUpGallery(gallery) {
  const choice = gallery.querySelector("select");
  const figures = gallery.querySelectorAll("figure");
  const show = () => {
    for (const figure of figures) figure.hidden = !JSON.parse(figure.dataset.workloads).includes(choice.value);
  };
  choice.addEventListener("change", show);
  show();
  for (const figure of figures) resizes.observe(figure);
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = sign > 0 ? "ascending" : "descending";

  const collator = new Intl.Collator("en", { numeric: true });
  const order = heading.classList.contains("number")
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => collator.compare(a.textContent, b.textContent);
  const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
  body.replaceChildren();
  for (const cell of cells.sort((a, b) => sign * order(a, b))) body.append(cell.parentElement);
}

function setUpCases(section) {
  for (const heading of section.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));

  const rows = [...section.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
  const input = section.querySelector("input");
  const filter = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => { row.hidden = !words.every((word) => texts[index].includes(word)); });
    section.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  input.addEventListener("input", filter);
  filter();
}

document.querySelectorAll(".gallery").forEach(setUpGallery);
document.querySelectorAll("#cases").forEach(setUpCases);
