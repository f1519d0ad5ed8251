// Keeps a page current: fetch it again, and swap the parts marked data-live that
// have changed. The server has escaped every name, so none becomes markup here.
"use strict";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const kindOf = (page) => page.querySelector("[data-page]")?.dataset.page;

// served has each part as the server last sent it, before this script touched it.
const served = new Map(all("[data-live]").map((part) => [part.dataset.live, part.outerHTML]));

async function refresh() {
  const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(10000) });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (reply.status >= 500 || !kindOf(page)) throw new Error("the reply is not the contest's own page");
  if (kindOf(page) !== kindOf(document)) return location.reload(); // a challenge has gone, come back or changed its kind
  for (const fresh of all("[data-live]", page)) {
    if (served.get(fresh.dataset.live) === fresh.outerHTML) continue;
    served.set(fresh.dataset.live, fresh.outerHTML);
    document.querySelector(`[data-live="${fresh.dataset.live}"]`).replaceWith(fresh);
    dress();
  }
}

async function follow() {
  for (;;) {
    await pause(2000);
    if (document.hidden) continue;
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
}

// The projector shows the teams from firstTeam on, as many as fit under the clock.
const projected = document.body.classList.contains("projected");
let firstTeam = 0;

function showTeams() {
  const rows = all(".standings tbody tr");
  if (firstTeam >= rows.length) firstTeam = 0;
  rows.forEach((row, i) => (row.hidden = i < firstTeam));
  const bottom = document.querySelector('[data-live="table"]').getBoundingClientRect().bottom;
  const beyond = rows.slice(firstTeam + 1).filter((row) => row.getBoundingClientRect().bottom > bottom);
  for (const row of beyond) row.hidden = true;
  const end = rows.length - beyond.length;
  document.getElementById("showing").textContent = firstTeam || beyond.length ? `Teams ${firstTeam + 1} to ${end} of ${rows.length}` : "";
  return end;
}

async function turnPages() {
  for (;;) {
    await pause(firstTeam === 0 ? 12000 : 7000); // longest on the leaders
    firstTeam = showTeams();
    showTeams();
  }
}

// fillBlanks puts what the reader has typed into the commands, quoted for any shell.
function fillBlanks() {
  for (const input of all("[data-fills]")) {
    const value = input.value.trim() || input.placeholder;
    for (const blank of all(`[data-blank="${input.dataset.fills}"]`)) blank.textContent = /\s/.test(value) ? `"${value}"` : value;
  }
}

// dress does to the page what the server cannot.
function dress() {
  if (projected) showTeams();
  fillBlanks();
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const command = target.previousElementSibling;
  getSelection().selectAllChildren(command); // for the keyboard, where the clipboard is denied
  try {
    await navigator.clipboard.writeText(command.textContent);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected";
  }
  await pause(2000);
  target.textContent = "Copy";
});
document.addEventListener("input", fillBlanks);
for (const blanks of all(".blanks")) blanks.hidden = false;
if (projected) {
  const fill = document.getElementById("fill");
  fill.hidden = !document.fullscreenEnabled;
  fill.onclick = () => document.documentElement.requestFullscreen();
  window.onresize = showTeams;
  turnPages();
}
dress();
follow();
