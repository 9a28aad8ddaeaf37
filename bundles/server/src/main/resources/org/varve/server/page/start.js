// Signing in, and keeping the list up to date.

const POLL_MILLISECONDS = 1000;

async function enter() {
  const installed = await apiJson("GET", "commands");
  // A form that was open when the token was refused keeps what it says.
  if (!draft) setCommands(installed);
  byId("sign-in").hidden = true;
  byId("main").hidden = false;
  await refresh();
  if (!rows.size && !draft) await inTurn(() => openForm("A new job"));
}

async function poll() {
  const waiting = byId("main").hidden && byId("sign-in").hidden;
  const wasDown = !byId("down").hidden;
  if (waiting) await guarded(enter)();
  else if (!byId("main").hidden) await refresh().catch(() => {});
  // What the form could not send or read in the meantime is made up for.
  if (wasDown && byId("down").hidden) await guarded(() => inTurn(() => draft && filesChanged()))();
  setTimeout(poll, POLL_MILLISECONDS);
}

// A token after # never reaches a log, and is taken out of the address bar at once.
if (location.hash.startsWith("#token=")) {
  sessionStorage.token = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname);
}
byId("sign-in").onsubmit = guarded(() => {
  sessionStorage.token = byId("token").value.trim();
  return enter();
});
poll();
