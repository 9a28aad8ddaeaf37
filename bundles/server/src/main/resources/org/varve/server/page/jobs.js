// The list of jobs. A row is made once and then only updated, so clicks, focus and open details survive.

const PATIENCE_MILLISECONDS = 8000;
const BAD_INPUT = 2;
const rows = new Map();
let listings = 0;

const dateText = time => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function spanText(milliseconds) {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 120 ? seconds + " s" : seconds < 7200 ? Math.round(seconds / 60) + " min" : (seconds / 3600).toFixed(1) + " h";
}

async function download(job) {
  const link = element("a", { download: (job.name.replace(/[^\p{L}\p{N}]+/gu, "-") || job.id) + ".zip" });
  link.href = URL.createObjectURL(await (await api("GET", `jobs/${job.id}/files.zip`)).blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function showDetails(row) {
  const job = await apiJson("GET", "jobs/" + row.job.id);
  setText(row.querySelector(".result"), [
    job.words.join(" "), "Files: " + (job.inputs.map(file => file.path).join(", ") || "none"),
    ...job.notices.map(notice => "Note: " + notice), job.text,
  ].filter(Boolean).join("\n\n"));
}

function newRow(id) {
  const row = fromTemplate("job-row");
  const at = "jobs/" + id;
  const edit = (title, method, path, error) => inTurn(async () => openForm(title, await apiJson(method, at + path), error));
  const actions = {
    mend: () => edit("Mend the job", "POST", "/copy", "It failed with: " + row.job.error),
    copy: () => edit("A copy of the job", "POST", "/copy"),
    derive: () => edit("The analysis that the job wrote", "POST", "/derive"),
    continue: () => edit("A draft", "GET", ""),
    cancel: () => api("POST", at + "/cancel"),
    resume: () => api("POST", at + "/resume"),
    download: () => download(row.job),
    delete: () => confirm("Delete this job and all its results?") && api("DELETE", at),
  };
  for (const [name, action] of Object.entries(actions)) {
    onPress(row.querySelector("." + name), async () => { await action(); await refresh(); });
  }
  row.querySelector("details").ontoggle = event => event.target.open && guarded(() => showDetails(row))();
  return row;
}

function updateRow(row, job, ahead) {
  const part = name => row.querySelector("." + name);
  const changed = row.job && row.job.state !== job.state;
  const focused = row.contains(document.activeElement) && document.activeElement;
  const busy = ["queued", "running"].includes(job.state);
  const drafted = job.state === "draft";
  const ended = !busy && !drafted;
  row.job = job;
  row.dataset.state = job.state;
  setText(part("name"), job.name || job.words.join(" ") || "Unnamed");
  setText(part("state"), busy && job.cancelled ? "stopping" : job.state.replace("_", " "));
  setText(part("when"), (drafted ? "Begun " : "Submitted ") + dateText(job.submitted)
    + (job.started && job.ended ? ", ran for " + spanText(job.ended - job.started) : ""));
  setText(part("progress"), job.state === "queued" ? `Waiting, behind ${ahead} ${ahead === 1 ? "job" : "jobs"}` : job.progress || "Starting");
  setText(part("error"), job.state === "failed" ? job.error ?? ""
    : job.state === "not_converged" ? "It stopped before it had converged, so do not rely on its figures. Resume it to go on." : "");
  if (job.report) part("report").href = job.report;
  const shown = {
    work: busy, report: job.report, mend: job.state === "failed", derive: job.wrote_analysis, continue: drafted, cancel: busy,
    resume: ended && job.state !== "done" && job.exit_status !== BAD_INPUT, copy: !drafted && job.state !== "failed",
    download: ended, delete: !busy,
  };
  for (const [name, show] of Object.entries(shown)) part(name).hidden = !show;
  if (focused?.hidden) row.focus({ preventScroll: true });
  if (changed && row.querySelector("details").open) showDetails(row).catch(() => {});
}

async function refresh() {
  const listing = ++listings;
  const all = (await apiJson("GET", "jobs", undefined, AbortSignal.timeout(PATIENCE_MILLISECONDS))).jobs;
  if (listing !== listings) return;
  const jobs = all.filter(job => !(job.state === "draft" && job.id === draft?.id));
  const ids = new Set(jobs.map(job => job.id));
  for (const [id, row] of rows) {
    if (!ids.has(id)) {
      row.remove();
      rows.delete(id);
    }
  }
  let ahead = jobs.filter(job => job.state === "running").length;
  for (const job of jobs) {
    if (!rows.has(job.id)) byId("jobs").prepend(rows.set(job.id, newRow(job.id)).get(job.id));
    updateRow(rows.get(job.id), job, job.state === "queued" ? ahead++ : 0);
  }
  byId("no-jobs").hidden = jobs.length > 0;
}

