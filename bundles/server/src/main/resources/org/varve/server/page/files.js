// The draft that the form edits, and its files. They go to the server as they are chosen, so that they can be checked.

const LARGEST_EDITED = 1 << 20;
const OPERAND = "operand";
const TIPS = "--set=tips";
const NAMED_ROLES = {
  "--alignment": "Alignment", "--tree": "Tree", "--calibrations": "Calibrations", [TIPS]: "Tips' ages", "--set=partition_file": "Partitions",
};
const KINDS = [
  [OPERAND, /\.(toml|ctl)$/i],
  ["--tree", /\.(nwk|newick|tre|tree|treefile|contree|bestTree)(\.gz)?$/i],
  ["--calibrations", /\.(csv|tsv|xlsx)$/i],
  ["--alignment", /\.(nex|nexus|nxs|fa|fas|fasta|fna|faa|phy|phylip|aln)(\.gz)?$/i],
];

// Its files map each path to { bytes, role, listsTips }. A role is the option or operand that names the file, or "".
let draft = null;
let lastStep = Promise.resolve();

// Changes to the draft happen one after another, in the order in which they were asked for.
function inTurn(step) {
  const done = lastStep.then(step);
  lastStep = done.catch(() => {});
  return done;
}

async function draftPath() {
  draft.id ??= (await apiJson("POST", "jobs")).id;
  return "jobs/" + draft.id;
}

const withRole = role => [...draft.files].filter(([, file]) => file.role === role).map(([path]) => path);
const fileText = async path => (await api("GET", await draftPath() + "/files/" + encoded(path))).text();

const offersRole = role => offers(role.split("=")[0]) && (!role.includes("=") || offers("--alignment"));

function roles() {
  const operand = command().parameters.find(one => one.kind.startsWith("operand"));
  return [
    ...(operand ? [[OPERAND, takesAnalysis() ? "Analysis file" : "Input"]] : []),
    ...Object.entries(NAMED_ROLES).filter(([role]) => offersRole(role)),
    ["", takesAnalysis() && withRole(OPERAND).length ? "Read if the analysis names it" : "Not used"],
  ];
}

// Where a role takes one file, the newest has it.
function assign(path, role) {
  const several = role === "" || role === "--alignment" || (role === OPERAND && command().parameters.some(one => one.kind === "operands"));
  if (!several) withRole(role).forEach(other => { draft.files.get(other).role = ""; });
  draft.files.get(path).role = role;
}

// An analysis file names its own inputs. Without one, each file's ending says what it is, and a table's header which table.
function guessRoles(paths) {
  const kind = path => draft.files.get(path).listsTips ? TIPS : KINDS.find(([, ending]) => ending.test(path))?.[0] ?? "";
  if (!takesAnalysis()) {
    const offered = roles().map(([role]) => role);
    paths.forEach(path => assign(path, offered.includes(kind(path)) ? kind(path) : offered[0] === OPERAND ? OPERAND : ""));
    return;
  }
  const analyses = paths.filter(path => kind(path) === OPERAND);
  if (analyses.length) {
    draft.files.forEach(file => { file.role = ""; });
    assign(analyses.find(path => /(^|\/)analysis\.toml$/.test(path)) ?? analyses[0], OPERAND);
  } else if (!withRole(OPERAND).length) {
    paths.forEach(path => assign(path, offersRole(kind(path)) ? kind(path) : ""));
  }
}

async function store(path, content) {
  const blob = new Blob([content]);
  await api("PUT", await draftPath() + "/files/" + encoded(path), blob);
  const cells = /\.[ct]sv$/i.test(path) ? (await blob.slice(0, 1000).text()).toLowerCase().split(/[\s,;"]+/) : [];
  const listsTips = cells.includes("taxon") && !cells.includes("mrca") && !cells.includes("taxa");
  draft.files.set(path, { role: "", ...draft.files.get(path), bytes: blob.size, listsTips });
}

// A folder's files keep their paths within it. Hidden files and earlier results stay behind.
async function addFiles(chosen) {
  const all = chosen.map(file => [file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, file]);
  const sent = all.filter(([path]) => !/(^|\/)\.|^(results|varve-runs)\//.test(path));
  const fresh = sent.map(([path]) => path).filter(path => !draft.files.has(path));
  draft.passedOver += all.length - sent.length;
  try {
    await saveEdits();
    for (const [index, [path, file]] of sent.entries()) {
      byId("sent").textContent = `Sending ${path} (${index + 1} of ${sent.length})…`;
      await store(path, file).catch(problem => { throw new Error(`${path} was not sent. ${problem.message}`); });
    }
  } finally {
    guessRoles(fresh.filter(path => draft.files.has(path)));
    closeText();
    await filesChanged();
  }
}

const sizeText = bytes => bytes < 1e3 ? bytes + " bytes" : bytes < 1e6 ? Math.round(bytes / 1e3) + " kB" : (bytes / 1e6).toFixed(1) + " MB";

function inputRow(path, file) {
  const row = fromTemplate("input-row");
  const part = name => row.querySelector("." + name);
  const change = step => guarded(() => inTurn(async () => {
    await saveEdits();
    await step();
    closeText();
    await filesChanged();
  }));
  row.dataset.path = path;
  part("path").textContent = path;
  part("size").textContent = sizeText(file.bytes);
  part("role").append(...roles().map(([role, label]) => new Option(label, role, false, role === file.role)));
  part("role").onchange = change(() => assign(path, part("role").value));
  part("edit").hidden = file.bytes > LARGEST_EDITED || /\.(xlsx|gz|zip)$/i.test(path);
  part("edit").onclick = guarded(() => inTurn(() => editText(path)));
  part("replace").onchange = change(() => part("replace").files.length && store(path, part("replace").files[0]));
  part("remove").onclick = change(async () => {
    await api("DELETE", await draftPath() + "/files/" + encoded(path));
    draft.files.delete(path);
  });
  return row;
}

function drawFiles() {
  const count = draft.files.size;
  const focused = document.activeElement.closest?.("#inputs li") && document.activeElement;
  byId("inputs").replaceChildren(...[...draft.files].map(([path, file]) => inputRow(path, file)));
  if (focused) {
    [...byId("inputs").children].find(row => row.dataset.path === focused.closest("li").dataset.path)
      ?.querySelector("." + focused.className)?.focus();
  }
  byId("sent").textContent = (count ? `The job has ${count === 1 ? "this file" : `these ${count} files`}, and no other.`
    : takesAnalysis() ? "Add an alignment and, if you have one, a tree. Or add an analysis file with the files that it names." : "")
    + (draft.passedOver ? ` Hidden files and earlier results were not sent (${draft.passedOver}).` : "");
}

async function filesChanged() {
  drawFiles();
  // The table may have been edited while the files were on their way.
  await saveEdits();
  await loadTable();
  checkSoon();
}

async function editText(path) {
  await saveEdits();
  byId("text").value = await fileText(path);
  byId("edited").textContent = path;
  draft.text = { path, changed: false };
  byId("text-editor").hidden = false;
  byId("text").focus();
}

function closeText() {
  draft.text = null;
  byId("text-editor").hidden = true;
}

// Sends what was typed into a file or into the table. An edit that did not arrive is still to be saved.
async function saveEdits() {
  for (const [edit, save] of [[draft.text, saveText], [draft.table, saveTable]]) {
    if (edit?.changed) {
      edit.changed = false;
      await save().catch(problem => { edit.changed = true; throw problem; });
    }
  }
}

async function saveText() {
  await store(draft.text.path, byId("text").value);
  // The file may be the table, or name another.
  if (!draft.table?.changed) await loadTable();
}

