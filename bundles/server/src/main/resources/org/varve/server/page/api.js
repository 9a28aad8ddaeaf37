// Requests to the server, and what the page shows when they fail. Users' text only ever goes into textContent and value.

const byId = id => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const fromTemplate = id => byId(id).content.firstElementChild.cloneNode(true);
const encoded = path => path.split("/").map(encodeURIComponent).join("/");

// Text that stays the same is left alone, so that a selection in it survives.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showDown(down) {
  byId("down").hidden = !down;
  byId("jobs").classList.toggle("stale", down);
}

function askForToken() {
  const refused = Boolean(sessionStorage.token);
  delete sessionStorage.token;
  byId("main").hidden = true;
  byId("sign-in").hidden = false;
  byId("token").value = "";
  byId("token").focus();
  return new Error(refused ? "That is not this server's token. Type it again." : "");
}

async function api(method, path, body, signal) {
  // No header can carry other characters, and no token has them.
  if (!/^[!-~]+$/.test(sessionStorage.token ?? "")) throw askForToken();
  const response = await fetch("api/" + path, { method, body, signal, headers: { Authorization: "Bearer " + sessionStorage.token } })
    .catch(() => null);
  // A proxy answers with these in the server's stead.
  const down = !response || [502, 503, 504].includes(response.status);
  showDown(down);
  if (down) throw new Error("The server gave no answer, so that may not have been done. Try again.");
  if (response.status === 401) throw askForToken();
  if (!response.ok) {
    throw new Error((await response.json().catch(() => ({}))).error ?? `The request was refused with the status ${response.status}.`);
  }
  return response;
}

const apiJson = async (...request) => (await api(...request)).json();

// A handler that shows its failure. The second click of a double click does nothing, whatever has moved under it.
const guarded = action => async event => {
  event?.preventDefault();
  if (event?.detail > 1) return;
  byId("problem").textContent = "";
  try {
    await action(event);
  } catch (problem) {
    byId("problem").textContent = problem.message;
  }
};

// The same for a button, which takes no other press until its work is done.
function onPress(button, action) {
  let busy = false;
  button.onclick = guarded(async () => {
    if (busy) return;
    busy = true;
    try { await action(); } finally { busy = false; }
  });
}

