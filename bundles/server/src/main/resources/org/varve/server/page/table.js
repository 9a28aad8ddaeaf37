// The calibrations, as a table to edit. The server reads any format; edits are written back as CSV or TSV.

const USUAL_COLUMNS = ["clade", "mrca", "min", "max"];
const MORE_COLUMNS = [...USUAL_COLUMNS, "taxa", "node", "density", "fossil_min", "fossil_max", "weight", "reference"];
const tablePart = selector => byId("calibrations").querySelector(selector);

// The file that has the role, or else the one that the analysis file names.
async function tablePath() {
  const [analysis] = withRole(OPERAND);
  const [given] = withRole("--calibrations");
  if (given || !analysis) return given;
  const named = (await fileText(analysis)).match(/^\s*calibrations\s*=\s*(["'])(.*?)\1/m)?.[2];
  if (named === undefined) return undefined;
  const steps = [];
  for (const step of [...analysis.split("/").slice(0, -1), ...named.split("/")]) {
    if (step === "..") steps.pop(); else if (step !== ".") steps.push(step);
  }
  return steps.join("/");
}

// Nothing can be typed into a table that is about to be replaced.
async function loadTable() {
  byId("calibrations").inert = true;
  draft.table = null;
  try {
    await readTable();
  } finally {
    drawTable();
    byId("calibrations").inert = false;
  }
}

async function readTable() {
  if (takesAnalysis() && offers("--calibrations") && command().name !== "infer") {
    const path = await tablePath();
    const empty = { columns: [...USUAL_COLUMNS], rows: [] };
    // A file that is no table is left for the check to explain, and for its own Edit to mend.
    const table = draft.files.has(path) ? await apiJson("GET", await draftPath() + "/tables/" + encoded(path)).catch(() => null) : empty;
    // An analysis file that names no table has its calibrations elsewhere, which a table would replace.
    draft.table = table && (path || !withRole(OPERAND).length) ? { ...table, path, changed: false } : null;
    if (draft.table?.rows.length === 0) addRow();
  }
}

const addRow = () => draft.table.rows.push({ cells: draft.table.columns.map(() => "") });

function tableChanged() {
  draft.table.changed = true;
  checkSoon();
}

function tableRow(row, index) {
  const line = element("tr");
  draft.table.columns.forEach((column, place) => {
    const input = element("input", {
      type: "text", name: column, value: row.cells[place], spellcheck: false, ariaLabel: `${column}, row ${index + 1}`,
      className: /(^|_)(min|max|weight)$/.test(column) ? "age" : "",
      oninput: () => { row.cells[place] = input.value; tableChanged(); },
    });
    line.insertCell().append(input);
  });
  line.insertCell().append(element("button", {
    type: "button", textContent: "×", ariaLabel: `Remove row ${index + 1}`,
    onclick: guarded(() => { draft.table.rows.splice(index, 1); drawTable(); tableChanged(); byId("add-row").focus(); }),
  }));
  return line;
}

function drawTable() {
  const table = draft.table;
  byId("calibrations").hidden = !table;
  if (!table) return;
  const header = element("tr");
  header.append(...[...table.columns, ""].map(column => element("th", { textContent: column })));
  tablePart("thead").replaceChildren(header);
  tablePart("tbody").replaceChildren(...table.rows.map(tableRow));
  byId("table-name").textContent = table.path ?? "";
  byId("add-column").replaceChildren(new Option("Add a column…", ""),
    ...MORE_COLUMNS.filter(column => !table.columns.includes(column)).map(column => new Option(column)));
}

async function saveTable() {
  const table = draft.table;
  // A new table, or a workbook's, goes into a file of its own, which then takes the part.
  let path = table.path;
  if (!/\.(csv|tsv|txt)$/i.test(path ?? "")) {
    path = "calibrations.csv";
    for (let number = 2; draft.files.has(path); number++) path = `calibrations-${number}.csv`;
  }
  const delimiter = /\.tsv$/i.test(path) ? "\t" : ",";
  const quoted = cell => /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const lines = [table.columns, ...table.rows.map(row => row.cells)].map(cells => cells.map(quoted).join(delimiter) + "\n");
  let line = 1;
  table.rows.forEach((row, index) => { row.line = line += lines[index].split("\n").length - 1; });
  await store(path, lines.join(""));
  if (path !== table.path) assign(path, "--calibrations");
  byId("table-name").textContent = table.path = path;
  if (draft.text?.path === path) closeText();
  drawFiles();
}

// Marks the rows whose lines a message names.
function markFaults(message) {
  const lines = message.split(draft.table?.path + ", line ").slice(1).map(rest => parseInt(rest));
  draft.table?.rows.forEach((row, index) => tablePart("tbody").rows[index].classList.toggle("at-fault", lines.includes(row.line)));
}

byId("add-row").onclick = guarded(() => {
  addRow();
  drawTable();
  tablePart("tbody tr:last-child input").focus();
});
byId("add-column").onchange = () => {
  draft.table.columns.push(byId("add-column").value);
  draft.table.rows.forEach(row => row.cells.push(""));
  drawTable();
};

