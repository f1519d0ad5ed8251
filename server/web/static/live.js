// Keeps a page current: fetch it again, and swap the parts marked data-live that
// have changed. The server has escaped every name, so none becomes markup here.
"use strict";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function refresh() {
  const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(10000) });
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.querySelector(`[data-live="${part.dataset.live}"]`);
    if (fresh && !fresh.isEqualNode(part)) part.replaceWith(fresh);
  }
}

async function follow() {
  for (;;) {
    await pause(2000);
    if (document.hidden) continue;
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
}

// In the projector view a long board turns its own pages, staying longest on the first.
async function turnPages() {
  for (;;) {
    await pause(scrollY === 0 ? 12000 : 7000);
    if (!document.body.classList.contains("projected")) continue;
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    scrollTo({ top: atEnd ? 0 : scrollY + 0.7 * innerHeight, behavior: "smooth" });
  }
}

const project = document.getElementById("project");
if (project && document.fullscreenEnabled) {
  project.hidden = false;
  project.onclick = () => document.documentElement.requestFullscreen();
  document.onfullscreenchange = () => document.body.classList.toggle("projected", !!document.fullscreenElement);
  turnPages();
}
follow();
