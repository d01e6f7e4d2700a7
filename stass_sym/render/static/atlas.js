const byId = (id) => document.getElementById(id);
const table = byId("atlas");
const dialog = document.querySelector("dialog");
const columns = [...table.querySelectorAll("th[scope=col]")].map((head) => head.textContent);

// A name without its case, accents, spaces and punctuation.
const key = (name) => name.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}*+]/gu, "");
const measures = [...table.tBodies[0].rows].map((row) => {
  const names = JSON.parse(row.dataset.names);
  return { row, id: row.dataset.id, name: names[1], keys: names.map(key) };
});
const filters = new Map(); // for each property, "has" or "lacks"

function passes(row, property, wanted) {
  const kind = row.cells[columns.indexOf(property) + 1].className;
  if (wanted === "lacks") return ["refuted", "near", "negation"].includes(kind);
  return ["proved", "solver"].includes(kind) || (kind === "near" && byId("near").checked);
}

function narrow() {
  const [text, field] = [byId("search").value, byId("field").value];
  const words = text.split(/\s+/).map(key);
  for (const { row, keys } of measures) {
    const isShown =
      words.every((word) => keys.some((name) => name.includes(word))) &&
      (!field || row.dataset.field === field) &&
      [...filters].every(([property, wanted]) => passes(row, property, wanted));
    row.toggleAttribute("hidden", !isShown);
  }
  const isExact = ({ keys }) => keys.includes(key(text));
  const order = [...measures].sort((a, b) => isExact(b) - isExact(a)).map(({ row }) => row);
  // Only rows that are out of place move, as laying all of them out again is slow.
  const body = table.tBodies[0];
  order.forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i]));
  byId("count").value = `${measures.filter(({ row }) => !row.hidden).length} of ${measures.length} measures`;
}

function showFilters() {
  const buttons = [...filters].map(([property, wanted]) => {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", title: "Remove", textContent: `${wanted} ${property} ×` });
    button.onclick = () => {
      filters.delete(property);
      showFilters();
    };
    return button;
  });
  byId("filters").replaceChildren(...buttons);
  narrow();
}

function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The address names what is open, as #measure or #measure/property, so that it can be linked to.
async function follow() {
  const address = location.hash;
  const [id, property] = address.slice(1).split("/");
  const measure = measures.find((measure) => measure.id === id);
  if (!measure) return dialog.close();
  const { about, cells } = await unpacked(measure.row.dataset.evidence);
  if (address !== location.hash) return;
  const isOne = columns.includes(property) && property in cells;
  const shown = isOne ? [property] : columns.filter((column) => column in cells);
  byId("name").textContent = measure.name;
  byId("evidence").innerHTML = about + shown.map((column) => `<section>${cells[column]}</section>`).join("");
  byId("evidence").className = isOne ? "one" : "all";
  if (!isOne) for (const details of dialog.querySelectorAll("details")) details.open = false;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

for (const wanted of ["has", "lacks"]) {
  byId(wanted).onchange = ({ target }) => {
    filters.set(target.value, wanted);
    target.value = "";
    showFilters();
  };
}
for (const id of ["search", "field", "near"]) byId(id).oninput = narrow;
byId("search").form.onsubmit = (event) => event.preventDefault();
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close()); // on the backdrop
dialog.onclose = () => dialog.open || history.replaceState(null, "", location.href.split("#")[0]);
addEventListener("hashchange", follow);
narrow();
follow();
