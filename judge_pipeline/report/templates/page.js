"use strict";

function filterDisagreements(section) {
  const step = 10;
  const items = [...section.querySelectorAll(".misses li")];
  const menus = [...section.querySelectorAll("select")];
  const search = section.querySelector("input");
  const more = section.querySelector("button");
  let limit = step;

  const matches = (item) =>
    menus.every((menu) => !menu.value || item.dataset[menu.name] === menu.value) &&
    item.textContent.toLowerCase().includes(search.value.trim().toLowerCase());

  function show(count) {
    limit = count;
    const found = items.filter(matches);
    const shown = new Set(found.slice(0, limit));
    for (const item of items) item.hidden = !shown.has(item);
    more.hidden = found.length <= limit;
    section.querySelector("#shown").textContent = `Showing ${shown.size} of ${found.length}.`;
  }

  section.querySelector(".filters").hidden = false;
  section.addEventListener("input", () => show(step));
  more.addEventListener("click", () => show(limit + 5 * step));
  show(step);
}

// Paper cannot be unfolded, so every section is opened for printing and closed again after.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".section:not([open])");
  const setOpen = (open) => closed.forEach((section) => (section.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

if (document.querySelector(".misses li")) {
  filterDisagreements(document.querySelector("#disagreements"));
}
