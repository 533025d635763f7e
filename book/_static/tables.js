// Tables fit the page. One that is too wide even when wrapped shows each row as a block: see book.css.

const INTERVAL = /(\(\S+\sto\s\S+\))/;

// An interval has no-break spaces. In a span, the style sheet can let it break where room is short.
function wrapIntervals(table) {
  for (const text of table.querySelectorAll("td > p")) {
    if (text.children.length) continue;
    const parts = text.textContent.split(INTERVAL).map((part) => {
      if (!INTERVAL.test(part)) return part;
      const textContent = part.replace(/\s/g, " ");
      return Object.assign(document.createElement("span"), { className: "interval", textContent });
    });
    text.replaceChildren(...parts);
  }
}

// A block has to stand alone, so each cell gets its heading, and each label that was left blank
// as a repeat of the one above gets that one.
function labelCells(table) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  const above = [];
  for (const row of table.querySelectorAll("tbody tr")) {
    let leading = true;
    for (const cell of row.cells) {
      const text = cell.textContent.trim();
      leading &&= !text;
      cell.dataset.heading = headings[cell.cellIndex];
      if (leading) cell.dataset.repeats = above[cell.cellIndex] ?? "";
      else above[cell.cellIndex] = text;
    }
  }
}

function fit(tables) {
  const tooWide = (table) => table.offsetWidth > table.parentElement.clientWidth;
  for (const table of tables) table.classList.remove("tight", "stacked");
  for (const table of tables.filter(tooWide)) table.classList.add("tight");
  for (const table of tables.filter(tooWide)) table.classList.replace("tight", "stacked");
}

addEventListener("DOMContentLoaded", () => {
  const tables = [...document.querySelectorAll("article table.table:has(thead)")];
  if (!tables.length) return;
  tables.forEach(wrapIntervals);
  tables.forEach(labelCells);
  fit(tables); // At once, so that a link to a place on the page lands there.

  // The article's width changes with the window and the menu. An observer may not resize what it
  // watches, so fitting waits for the next frame.
  const article = document.querySelector("article.bd-article");
  let width = article.clientWidth;
  new ResizeObserver(() => {
    if (article.clientWidth !== width) requestAnimationFrame(() => fit(tables));
    width = article.clientWidth;
  }).observe(article);
});
