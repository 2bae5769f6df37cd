// The page's state, and its calls to the daemon. Addresses are relative, so they carry the token.

import * as views from "./views.js";

const POLL_MILLISECONDS = 2000;

const byId = (id) => document.getElementById(id);
const drawn = new Map();
let state = null;
let root = null;
let chosen = null; // a turn or a trial; null follows the latest turn

async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(route, { method: "POST", headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

// Only what changed is redrawn, so that selected text, focus and scrolling outlast a poll.
function draw(id, view, ...data) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) byId(id).replaceChildren(...view(...data));
  drawn.set(id, key);
}

function render() {
  const { project, status, roots, burn } = state;
  const turns = project?.turns ?? [];
  const shown = chosen ?? turns[0];
  const indexes = roots.map((each) => views.indexOf(each, status));
  draw("project", views.options, roots, project?.root);
  draw("figures", views.figures, project && views.indexOf(project.root, status), status.latency_ms, burn, turns);
  draw("turns", views.turns, turns, shown?.at);
  draw("detail", views.detail, shown, Boolean(project));
  draw("files", views.heatMap, project?.heat_map);
  draw("events", views.events, project?.events ?? []);
  draw("projects", views.projects, indexes);
  byId("project").hidden = byId("try").disabled = !project;
}

function showConnection(text, lost) {
  if (byId("connection").textContent !== text) byId("connection").textContent = text;
  byId("connection").className = lost ? "lost" : "live";
}

async function refresh() {
  const asked = root;
  try {
    const fresh = await post("dashboard/state", { project: asked });
    if (asked !== root) return;
    state = fresh;
    root = state.project?.root ?? null;
  } catch {
    showConnection("Disconnected. Run “ctxroute dashboard” again.", true);
    return;
  }
  showConnection("Live", false);
  render();
}

async function poll() {
  if (!document.hidden || !state) await refresh();
  setTimeout(poll, POLL_MILLISECONDS);
}

async function tryPrompt(prompt) {
  const body = { ...state.project.asking, prompt };
  try {
    const [explained, routed] = await Promise.all([post("explain", body), post("route", body)]);
    return { prompt, ...explained, text: routed.context, trial: true };
  } catch (error) {
    return { prompt, error: error.message, trial: true };
  }
}

byId("trial").addEventListener("submit", async (event) => {
  event.preventDefault();
  const asked = root;
  const trial = await tryPrompt(byId("prompt").value);
  if (asked === root) chosen = trial;
  render();
});

byId("turns").addEventListener("click", (event) => {
  const position = [...byId("turns").children].indexOf(event.target.closest("button"));
  if (position < 0) return;
  chosen = position ? state.project.turns[position] : null;
  render();
  byId("turns").children[position].focus();
});

byId("project").addEventListener("change", (event) => {
  root = event.target.value;
  chosen = null;
  refresh();
});

poll();
