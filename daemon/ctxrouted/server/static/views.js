// Data in, elements out. Strings only ever become text nodes: a repository chooses its file names.

import { FEATURES } from "./features.js";

const TIERS = { hot: "code sent", warm: "outlined or named", cold: "not sent" };
const SHOWN_REASONS = 4;
const SHOWN_UNSENT = 2;
const HEAT_STEPS = [0.05, 0.4, 0.9, 1.8]; // a fresh read is 0.5, and a fresh edit 1

function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

const box = (name, ...children) => make(name, {}, ...children);
const note = (...children) => box("p.note", ...children);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const isSent = (file) => file.tier !== "cold";

function when(seconds) {
  const date = new Date(1000 * seconds);
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
  return date.toLocaleString([], { ...day, hour: "2-digit", minute: "2-digit" });
}

export function indexOf(root, status) {
  const loaded = status.projects.find((project) => project.root === root);
  if (!loaded) return { root, state: "not loaded", size: "loads with its next prompt", remarks: [] };
  const { state, progress, files, spans, off, problems } = loaded;
  const size = progress
    ? `${progress.stage}${progress.total ? `: ${progress.done} of ${progress.total}` : ""}`
    : `${count(files, "file")}, ${count(spans, "span")}`;
  const without = Object.entries(off).map(([part, reason]) => `Without ${part}: ${reason}`);
  return { root, state, size, remarks: [...without, ...problems] };
}

export function options(roots, chosen) {
  return roots.map((root) => make("option", { value: root, selected: root === chosen }, root));
}

function figure(title, value, remark) {
  return box("section", box("h2", title), box("strong", value), note(remark));
}

function limit({ name, used_percentage, minutes_left }) {
  return `${name} ${Math.round(used_percentage)}%${minutes_left ? `, ${Math.ceil(minutes_left)} min left` : ""}`;
}

export function figures(index, latency, burn, recent) {
  const tokens = recent.reduce((sum, turn) => sum + turn.tokens, 0);
  const slowest = `p95 ${latency.p95} ms, p99 ${latency.p99} ms, ${count(latency.prompts, "prompt")}`;
  const limits = burn ? burn.limits.map(limit).join(" · ") || "no limit is known" : "the burnrate plugin is off";
  return [
    figure("Index", index?.state ?? "–", index?.size ?? "no project yet"),
    figure("Sent", count(tokens, "token"), recent.length ? `in the last ${count(recent.length, "turn")}` : "no turn yet"),
    figure("Median latency", ...(latency.prompts ? [`${latency.p50} ms`, slowest] : ["–", "no prompt since the start"])),
    figure("Burn rate", burn ? `${count(burn.tokens_per_minute, "token")}/min` : "–", limits),
  ];
}

export function turns(recent, shownAt) {
  if (!recent.length) return [note("None yet. Each prompt that you give your agent appears here.")];
  return recent.map((turn) => {
    const names = turn.files.filter(isSent).map((file) => baseName(file.path));
    const summary = box("small", `${when(turn.at)} · ${names.join(", ") || "no files"}`);
    return make("button.turn", { ariaCurrent: String(turn.at === shownAt) }, box("span", turn.prompt), summary);
  });
}

function welcome(hasProject) {
  const steps = [
    ["Run ", box("code", "ctxroute init"), " in your project, if you have not yet."],
    ["Start Claude Code there, and ask about the code."],
    ["The files that it was given appear here, each with its reasons."],
  ];
  return [
    box("h3", "No prompts yet"),
    box("ol", ...steps.map((step) => box("li", ...step))),
    note(hasProject && "Or try a prompt on this page now. It stays on this machine, and nothing is learned from it."),
  ];
}

function reason({ feature, value, effect }) {
  const sign = effect > 0 ? "+" : "−";
  const words = ` ${FEATURES[feature] ?? feature}`;
  const name = `span.reason.${effect > 0 ? "for" : "against"}`;
  return make(name, { title: `${feature} = ${value}` }, box("b", sign + Math.abs(effect).toFixed(1)), words);
}

function rankedFile(file) {
  const reasons = file.reasons.filter(({ effect }) => Math.abs(effect) >= 0.05).slice(0, SHOWN_REASONS);
  reasons.sort((a, b) => b.effect - a.effect);
  return box(
    `div.ranked.${file.tier}`,
    box("code", file.path),
    box("span.tier", `${file.tier}: ${TIERS[file.tier]}`),
    make("progress", { value: file.score, ariaLabel: "Score" }),
    box("b.score", percent(file.score)),
    box("div.reasons", ...reasons.map(reason)),
  );
}

function ranking(files) {
  const unsent = files.filter((file) => !isSent(file));
  const rest = unsent.slice(SHOWN_UNSENT);
  return box(
    "div",
    ...[...files.filter(isSent), ...unsent.slice(0, SHOWN_UNSENT)].map(rankedFile),
    rest.length && box("details", box("summary", `${rest.length} more, not sent`), ...rest.map(rankedFile)),
  );
}

const WHY_NOTHING = "Nothing: no file was likely enough, or the agent had that code already.";

export function detail(turn, hasProject) {
  if (!turn) return welcome(hasProject);
  if (turn.error) return [box("h3", turn.prompt), box("p.lost", `Could not try it: ${turn.error}`)];
  const facts = turn.trial
    ? "A trial, as in a new conversation"
    : `${when(turn.at)} · ${count(turn.tokens, "token")} · ${turn.milliseconds} ms`;
  const legend = box("small", "the chance that the agent opens each, and what raised or lowered it");
  return [
    box("h3", turn.prompt),
    note(`${facts} · ${percent(turn.needs_code)} likely to need code`),
    ...(turn.files.length ? [box("h2", "Why these files ", legend), ranking(turn.files)] : []),
    box("h2", turn.trial ? "What would be sent" : "Exactly what was sent"),
    turn.text ? make("pre", { tabIndex: 0 }, turn.text) : note(WHY_NOTHING),
  ];
}

function cell({ path, heat, sent }) {
  const level = HEAT_STEPS.filter((step) => heat >= step).length;
  const title = `${path}\nheat ${heat}, sent in ${count(sent, "recent turn")}`;
  return make(`span.cell.heat${level}`, { title }, sent && "● ", baseName(path));
}

export function heatMap(map) {
  if (!map?.files.length) return [note("Files appear once the project is loaded and indexed.")];
  const folders = new Map();
  for (const file of map.files) {
    const folder = file.path.slice(0, file.path.lastIndexOf("/") + 1) || "./";
    folders.set(folder, [...(folders.get(folder) ?? []), cell(file)]);
  }
  const groups = [...folders].map(([folder, cells]) => box("div.folder", box("small", folder), box("div", ...cells)));
  return map.more ? [...groups, note(`and ${count(map.more, "cooler file")}`)] : groups;
}

export function events(recent) {
  if (!recent.length) return [note("None yet. What the guard and the other plugins block or point out appears here.")];
  return recent.map(({ at, plugin, kind, message }) =>
    box("div.row", box(kind === "deny" ? "b.lost" : "b", `${plugin}: ${kind} `), box("small", when(at)), note(message)),
  );
}

export function projects(indexes) {
  if (!indexes.length) return [note("None yet. A project loads with its first prompt, or with “ctxroute index”.")];
  return indexes.map(({ root, state, size, remarks }) =>
    box("div.row", box("code", root), note(`${state} · ${size}`), ...remarks.map((remark) => note(remark))),
  );
}
