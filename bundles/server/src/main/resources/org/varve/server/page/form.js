// The form that sets up a job. All that it says goes into the job's words, so a copy can be read back into it.

const QUIET_MILLISECONDS = 500;
const settings = [...byId("settings").querySelectorAll("input, select")];
let commands = [];
let checkTimer;
let edits = 0;

const command = () => commands.find(one => one.name === byId("command").value);
const offers = option => command().parameters.some(one => one.name === option);
const takesAnalysis = () => offers("ANALYSIS");
const applies = field => offers(field.dataset.option ?? "--set");

function setCommands(installed) {
  commands = installed.commands;
  byId("command").replaceChildren(...commands.map(one => new Option(one.name, one.name, one.name === "date", one.name === "date")));
  byId("clock").replaceChildren(...installed.clocks.map(name => new Option(name, name)));
  for (const field of settings.filter(one => one.options && one.options[0]?.value !== "")) {
    field.prepend(new Option("not set", "", true, true));
  }
}

function describeCommand() {
  byId("description").textContent = command().description;
  byId("options").textContent = command().parameters
    .filter(one => !["--executor", "--sbatch"].includes(one.name) && !(one.name === "--out" && one.label === "DIR"))
    .map(one => (one.name.startsWith("--") ? one.name + " " : "") + one.label + "\n    " + one.description).join("\n");
  settings.forEach(field => { field.parentElement.hidden = !applies(field); });
}

function submission() {
  const safe = path => path.startsWith("-") ? "./" + path : path;
  const set = settings.filter(field => applies(field) && field.value.trim());
  return JSON.stringify({
    name: byId("name").value,
    words: [
      ...command().name.split(" "),
      ...withRole(OPERAND).map(safe),
      ...Object.keys(NAMED_ROLES).flatMap(option => withRole(option).map(path => option + "=" + safe(path))),
      ...set.map(field => (field.dataset.option ?? "--set=" + field.dataset.key) + "=" + field.value.trim()),
    ],
    line: byId("arguments").value,
  });
}

// Puts one value of a copied job into its field or its file's role, if it has either.
function adopt(name, value) {
  const [, key, setting] = name === "--set" && value.match(/^(.*?)=(.+)$/s) || [];
  const role = key ? name + "=" + key : name.startsWith("--") ? name : OPERAND;
  const path = (setting ?? value).replace(/^\.\//, "");
  if (draft.files.has(path) && roles().some(([one]) => one === role)) {
    assign(path, role);
    return true;
  }
  const field = settings.find(one => key ? [key, "model." + key].includes(one.dataset.key) : one.dataset.option === name);
  if (!field || field.value) return false;
  const text = setting ?? value;
  if (field.options && ![...field.options].some(option => option.value === text)) field.append(new Option(text));
  field.value = text;
  return true;
}

function adoptAll(given) {
  const quoted = word => /^[\w.,:/+*=-]+$/.test(word) ? word : word.includes("'") ? `"${word}"` : `'${word}'`;
  const rest = Object.entries(given).flatMap(([name, values]) => values.length === 0 ? [name]
    : values.filter(value => !adopt(name, value)).map(value => (name.startsWith("--") ? name + "=" : "") + quoted(value)));
  byId("arguments").value = rest.join(" ");
}

// Opens the form on a draft that the server has, or on none. Nothing stays from the job before.
async function openForm(title, job = { inputs: [] }, earlierError = "") {
  if (draft) await saveEdits();
  clearTimeout(checkTimer);
  draft = { id: job.id, passedOver: 0, files: new Map(job.inputs.map(({ path, bytes }) => [path, { bytes, role: "" }])) };
  byId("new").reset();
  closeText();
  showFindings({ notices: [], text: "", error: "" });
  byId("title").textContent = title;
  byId("earlier").textContent = job.error ?? earlierError;
  byId("name").value = job.name ?? "";
  byId("command").value = job.command ?? "date";
  describeCommand();
  if (job.arguments) adoptAll(job.arguments); else guessRoles([...draft.files.keys()]);
  await filesChanged();
  byId("new").hidden = false;
  byId("start").hidden = true;
  byId("name").focus();
  byId("new").scrollIntoView();
}

function closeForm() {
  clearTimeout(checkTimer);
  draft = null;
  byId("new").hidden = true;
  byId("start").hidden = false;
  byId("start").focus();
}

function showFindings(findings) {
  byId("findings").classList.remove("stale");
  byId("verdict").className = findings.error ? "fault" : findings.checked ? "valid" : "hint";
  byId("verdict").textContent = findings.error || (findings.checked ? "The analysis is valid." : "There is no analysis to check yet.");
  const unread = findings.unread?.length ? [`The analysis does not read ${findings.unread.join(", ")}. To use a file, choose its part above.`] : [];
  byId("notes").replaceChildren(...[...unread, ...findings.notices].map(notice => element("li", { textContent: notice })));
  byId("checked").textContent = findings.text.replace(/\s*The analysis is valid\.\s*$/, "");
  markFaults(findings.error);
}

// Checks the draft once the typing has stopped. Findings about an earlier state of it are dropped.
function checkSoon() {
  const edit = ++edits;
  const checked = draft;
  const current = () => draft === checked && edit === edits;
  byId("findings").classList.add("stale");
  clearTimeout(checkTimer);
  checkTimer = setTimeout(async () => {
    const none = { notices: [], text: "", error: "" };
    const findings = await inTurn(() => current() && saveEdits())
      .then(() => current() && draft.id ? apiJson("POST", `jobs/${draft.id}/check`, submission()) : none)
      .catch(problem => ({ ...none, error: problem.message }));
    if (current()) showFindings(findings);
  }, QUIET_MILLISECONDS);
}

// The draft has one id, and the server takes a repeated submission as the same job.
async function run() {
  if (!draft) return;
  await saveEdits();
  if (takesAnalysis() && !draft.files.size && !byId("arguments").value.trim()) throw new Error("Add the job's files first.");
  await api("PUT", await draftPath(), submission());
  closeForm();
  await refresh();
}

async function discard() {
  if (!draft || (draft.files.size && !confirm("Discard this job's files and settings?"))) return;
  if (draft.id) await api("DELETE", "jobs/" + draft.id);
  closeForm();
  await refresh();
}

for (const input of [byId("files"), byId("folder")]) {
  input.onchange = guarded(() => {
    const chosen = [...input.files];
    input.value = "";
    return inTurn(() => addFiles(chosen));
  });
}
byId("command").onchange = guarded(() => inTurn(async () => {
  await saveEdits();
  describeCommand();
  // The parts stay as they are between commands that both take an analysis.
  const offered = roles().map(([role]) => role);
  if (!takesAnalysis() || [...draft.files].some(([path, file]) => !offered.includes(file.role) || (file.role === OPERAND && !KINDS[0][1].test(path)))) {
    draft.files.forEach(file => { file.role = ""; });
    guessRoles([...draft.files.keys()]);
  }
  await filesChanged();
}));
[...settings, byId("arguments")].forEach(field => { field.oninput = field.onchange = checkSoon; });
byId("text").oninput = () => { draft.text.changed = true; checkSoon(); };
byId("new").onsubmit = event => event.preventDefault();
onPress(byId("close-text"), () => inTurn(async () => { await saveEdits(); closeText(); drawFiles(); }));
onPress(byId("start"), () => inTurn(() => openForm("A new job")));
onPress(byId("submit"), () => inTurn(run));
onPress(byId("discard"), () => inTurn(discard));

