// Searches, sorts and filters the report's list of students.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

const list = find("#list", HTMLElement);
const search = find("#search", HTMLInputElement);
const filter = find("#filter", HTMLSelectElement);
const order = find("#order", HTMLSelectElement);

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const students = [...list.children]
  .filter((row) => row instanceof HTMLDetailsElement)
  .map((row) => ({
    row,
    name: plain(row.querySelector(".name")?.firstChild?.textContent ?? ""),
    percent: Number(row.dataset.percent),
    is: (row.dataset.is ?? "").split(" "),
  }));

function narrow() {
  const words = plain(search.value).split(/\s+/);
  for (const { row, name, is } of students) {
    row.hidden = !words.every((word) => name.includes(word)) || (filter.value !== "" && !is.includes(filter.value));
  }
  const shown = students.filter(({ row }) => !row.hidden).length;
  find("#shown", HTMLElement).textContent = `${shown} of ${students.length}`;
}

function sort() {
  const direction = Number(order.value);
  list.append(...[...students].sort((a, b) => direction * (a.percent - b.percent)).map(({ row }) => row));
}

/**
 * In a large class, a section stays unparsed until it is opened.
 * @param {Element} row
 */
function fill(row) {
  const deferred = row.querySelector("noscript");
  deferred?.replaceWith(...new DOMParser().parseFromString(deferred.textContent ?? "", "text/html").body.childNodes);
}

/** Opens the student whom the address names, even if a search hid them. */
function reveal() {
  const row = /^#student-\d+$/.test(location.hash) ? document.querySelector(location.hash)?.closest("details") : null;
  if (!row) return;
  row.hidden = false;
  row.open = true;
  fill(row);
  row.scrollIntoView();
}

for (const { row } of students) {
  row.addEventListener("toggle", () => {
    if (row.open) fill(row);
    else if (row.getBoundingClientRect().top < 0) row.scrollIntoView();
  });
  row.querySelector(".close")?.addEventListener("click", () => (row.open = false));
}
search.addEventListener("input", narrow);
filter.addEventListener("change", narrow);
order.addEventListener("change", sort);
addEventListener("hashchange", reveal);
find("#tools", HTMLElement).hidden = false;
narrow();
reveal();
