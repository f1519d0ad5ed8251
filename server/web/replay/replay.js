// Lists a replay's queries, a page at a time, and finds the way through them. The
// address ends in #q and the number of the chosen query, so it can be passed on.
// All text goes in as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const queries = JSON.parse(byId("data").textContent);
const names = JSON.parse(byId("names").textContent); // null unless points are assignments
const pageRows = 200;
const kinds = { all: () => true, fault: (q) => q.faults > 0, eq: (q) => q.eq };
const grouped = (n) => n.toLocaleString("en");

let listed = queries; // those that pass the filter and the search
let first = 0; // the index in listed of the page's first row
let chosen = 0; // a query's number, or 0

function element(tag, className, ...children) {
  const e = document.createElement(tag);
  e.className = className;
  e.append(...children);
  return e;
}

function point(text) {
  if (text === "-") return element("small", "", "the empty word");
  if (!byId("named")?.checked) return element("code", "", text);
  const ones = names.filter((_, v) => text[v] === "1").map((name) => element("span", "flag", name));
  return element("code", "", "{", ...ones.flatMap((name, i) => (i ? [", ", name] : [name])), "}");
}

function row(q) {
  const link = element("a", "", grouped(q.n));
  link.href = `#q${q.n}`;
  const asked = element("td", "asked");
  if (q.eq) asked.append(element("b", "", "EQ "), element("code", "", q.asked));
  else asked.append(point(q.asked));
  if (q.counterexample) {
    asked.append(element("div", "", "counterexample ", point(q.counterexample), q.truth ? `, where the target says ${q.truth}` : ""));
  }
  if (q.notes) asked.append(" ", element("em", "", q.notes.join("; ") + (q.believed ? ". The last hypothesis believes the lie." : "")));
  const classes = [q.eq && "eq", q.faults && "faulty", q.n === chosen && "chosen"].filter(Boolean).join(" ");
  return element("tr", classes, element("td", "number", link), asked, element("td", "reply", q.reply), element("td", "number", grouped(q.cost)));
}

function render() {
  const page = listed.slice(first, first + pageRows);
  byId("queries").tBodies[0].replaceChildren(...page.map(row));
  byId("status").textContent = page.length ? `${grouped(first + 1)} to ${grouped(first + page.length)} of ${grouped(listed.length)}` : "No query matches.";
  for (const button of document.querySelectorAll("[data-turn]")) {
    button.disabled = !listed[first + button.dataset.turn * pageRows];
  }
  for (const button of document.querySelectorAll("[data-seek]")) button.disabled = !neighbour(button);
}

// matcher returns a test for the points that a search means: those in which all
// the variables that it names are 1, or else those that contain its text.
function matcher(search) {
  const words = search.match(/"[^"]*"|[^\s,&{}]+/g) ?? [];
  const bare = (name) => name.replace(/^"|"$/g, "");
  const variables = words.map((word) => names?.findIndex((name) => bare(name) === bare(word)) ?? -1);
  if (words.length && !variables.includes(-1)) return (text) => variables.every((v) => text[v] === "1");
  return (text) => text.includes(search);
}

// narrow applies the filter and the search. The very point that is sought comes first.
function narrow() {
  const search = byId("find").value.trim();
  const matches = matcher(search);
  const pointOf = (q) => (q.eq ? q.counterexample : q.asked);
  listed = queries.filter(kinds[byId("filter").value]);
  if (search) {
    const exact = listed.filter((q) => pointOf(q) === search);
    listed = exact.concat(listed.filter((q) => pointOf(q) && pointOf(q) !== search && matches(pointOf(q))));
  }
  first = 0;
  render();
}

// neighbour returns the query that a stepper's button leads to, if any.
function neighbour(button) {
  const wanted = kinds[button.dataset.seek];
  if (button.dataset.by > 0) return queries.find((q) => q.n > chosen && wanted(q));
  return queries.findLast((q) => q.n < (chosen || Infinity) && wanted(q));
}

// choose shows a query among its neighbours, so it ends a search, and a filter that hides it.
function choose(number) {
  const q = queries.find((q) => q.n >= number) ?? queries.at(-1);
  if (byId("find").value || !listed.includes(q)) {
    byId("filter").value = "all";
    byId("find").value = "";
    listed = queries;
  }
  const index = listed.indexOf(q);
  chosen = q.n;
  first = index - (index % pageRows);
  render();
  history.replaceState(null, "", `#q${chosen}`);
  document.querySelector(".chosen").scrollIntoView({ block: "center" });
}

function followAddress() {
  const number = location.hash.match(/^#q(\d+)$/)?.[1];
  if (number) choose(Number(number));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a")?.getAttribute("href");
  const { seek, turn } = event.target.dataset;
  if (link?.startsWith("#q")) {
    event.preventDefault();
    choose(Number(link.slice(2)));
  } else if (seek) {
    choose(neighbour(event.target).n);
  } else if (turn) {
    first += turn * pageRows;
    render();
    byId("browser").scrollIntoView();
  }
});
byId("filter").onchange = byId("find").oninput = () => {
  narrow();
  if (byId("browser").getBoundingClientRect().top < 0) byId("browser").scrollIntoView();
};
byId("number").onchange = (event) => event.target.value && choose(event.target.valueAsNumber);
byId("named")?.addEventListener("change", render);
window.onhashchange = followAddress;
byId("browser").hidden = false;
narrow();
followAddress();
