"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const root = document.documentElement, zoom = one("#zoom"), help = one("#help");
const album = JSON.parse(one("#album").textContent);
const rounds = all(".round");
const rows = new Map(all(".timeline li a").map((row) => [row.hash.slice(1), row]));
let shown = null, byKey = false;

async function decoded(source) {
  const image = new Image();
  image.src = source;
  await image.decode();
  return image;
}

async function composed(layers) {
  const [whole, , , width, height] = layers[0];
  if (layers.length === 1) return album.images[whole];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const images = await Promise.all(layers.map(([image]) => decoded(album.images[image])));
  const context = canvas.getContext("2d", { willReadFrequently: true });
  layers.forEach(([, ...box], index) => context.drawImage(images[index], ...box));
  return canvas.toDataURL();
}

// Only what is in view holds decoded pixels, however long the run was.
async function develop(shot, caption) {
  const source = await composed(album.layers[shot.dataset.picture]);
  if (!shot.offsetParent || one("img", shot)) return;
  shot.prepend(Object.assign(new Image(), { src: source, alt: caption }));
}

function showCopy(figure, frame) {
  const shot = one(".shot", figure).cloneNode(true);
  shot.removeAttribute("aria-label");
  shot.disabled = frame.matches("#zoom *");
  frame.replaceChildren(shot);
  develop(shot, one("figcaption", figure).textContent);
}

function centre(frame, outline) {
  const { x, y, width, height } = outline.getBBox(), svg = one("svg", frame);
  const scale = svg.clientWidth / svg.viewBox.baseVal.width;
  // A wide field or a document has its text at the top left.
  const start = (from, size, room) => from * scale - Math.max(12, (room - size * scale) / 2);
  frame.scrollTo(start(x, width, frame.clientWidth), start(y, height, frame.clientHeight));
}

const outlineIn = (article) => one("figure .chosen", article) ?? one("figure .rival", article);

// In a large window a control is too small to read, so it is also shown at its own size.
function closeUp(article) {
  const outline = outlineIn(article), svg = outline?.ownerSVGElement;
  if (!outline || svg.clientWidth > 0.6 * svg.viewBox.baseVal.width) return;
  for (const figure of all("figure", article)) {
    if (one("svg", figure)?.getAttribute("viewBox") !== svg.getAttribute("viewBox")) continue;
    const frame = figure.appendChild(Object.assign(document.createElement("div"), { className: "closeup", inert: true }));
    showCopy(figure, frame);
    centre(frame, outline);
  }
}

function mark(article, on) {
  const row = rows.get(article.id), round = article.closest(".round"), tab = one(`.rounds [href="#${round.id}"]`);
  for (const part of [article, round, one(`.strip [data-for="${article.id}"]`)]) part?.classList.toggle("shown", on);
  for (const link of [row, tab]) link?.setAttribute("aria-current", on);
  row.tabIndex = on ? 0 : -1;
  if (!on) return all("img, .closeup", article).forEach((part) => part.remove());
  for (const shot of all(".shot", article)) develop(shot, one("figcaption", shot.parentNode).textContent);
  closeUp(article);
  if (tab) tab.parentNode.scrollLeft = tab.offsetLeft - (tab.parentNode.clientWidth - tab.offsetWidth) / 2;
}

function show(id) {
  const found = document.getElementById(id);
  const article = rounds.includes(found) ? document.getElementById(found.dataset.first) : found;
  if (!rows.has(article?.id)) return false;
  if (shown) mark(shown, false);
  mark((shown = article), true);
  const row = rows.get(article.id), list = row.closest("ol");
  const above = row.offsetTop - list.scrollTop;
  if (above < 0 || above + row.offsetHeight > list.clientHeight) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  return true;
}

function go(id) {
  const inTimeline = document.activeElement.matches(".timeline li a, article *"), enlarged = zoom.open;
  if (!id || !show(id)) return;
  history.replaceState(null, "", `#${shown.id}`);
  if (enlarged) enlarge(Number(zoom.dataset.side));
  else if (inTimeline) rows.get(shown.id).focus({ preventScroll: true });
  one("#spoken").textContent = one("header", shown).innerText;
  if (id !== shown.id) return;
  // A row that was clicked stays under the pointer if it can.
  const panes = shown.closest(".panes"), top = panes.getBoundingClientRect().top;
  const cut = byKey ? shown.getBoundingClientRect().bottom > innerHeight : top > innerHeight * 0.6;
  if (top < 0 || cut) panes.scrollIntoView();
}

function move(by, wanted = () => true) {
  const every = all(".timeline li a", shown.closest(".round")), at = every.indexOf(rows.get(shown.id));
  const ahead = by > 0 ? every.slice(at + 1) : every.slice(0, at).reverse();
  go(ahead.filter((row) => !row.parentNode.hidden && wanted(row)).slice(0, Math.abs(by)).pop()?.hash.slice(1));
}

function enlarge(side) {
  const figures = all("figure", shown), figure = figures[side] ?? figures[0], frame = one("div", zoom);
  if (!figure || !one(".shot", figure)) return zoom.close();
  zoom.dataset.side = side;
  one("b", zoom).textContent = `${one("figcaption", figure).textContent}: ${one("h3", shown).textContent}`;
  showCopy(figure, frame);
  if (!zoom.open) zoom.showModal();
  if (outlineIn(shown)) centre(frame, outlineIn(shown));
}

function filter(field) {
  const timeline = field.closest(".timeline"), words = field.value.toLowerCase().split(/\s+/);
  for (const row of all("li a", timeline)) {
    const text = document.getElementById(row.hash.slice(1)).textContent.toLowerCase();
    row.parentNode.hidden = field.value.trim() && (row.hash.endsWith("plan") || !words.every((word) => text.includes(word)));
  }
  one(".none", timeline).hidden = Boolean(one("li:not([hidden])", timeline));
}

function remembering(use) {
  try {
    use(sessionStorage);
  } catch {
    // A mail client's preview refuses storage.
  }
}

const system = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
const showTheme = () => one("[data-do=theme]").setAttribute("aria-pressed", isDark());
const notable = (row) => "notable" in row.dataset;
const turn = (by) => go(rounds[rounds.indexOf(shown.closest(".round")) + by]?.id);
const deeds = {
  on: () => move(1),
  back: () => move(-1),
  help: () => help.showModal(),
  theme() {
    root.dataset.theme = isDark() ? "light" : "dark";
    showTheme();
    remembering((store) => store.setItem("surehand-theme", root.dataset.theme));
  },
};
const keys = {
  ArrowRight: deeds.on, ArrowDown: deeds.on, j: deeds.on, ArrowLeft: deeds.back, ArrowUp: deeds.back, k: deeds.back,
  Home: () => move(-Infinity), End: () => move(Infinity), PageDown: () => move(10), PageUp: () => move(-10),
  n: () => move(1, notable), p: () => move(-1, notable), s: () => go(shown.closest(".round").dataset.first),
  "[": () => turn(-1), "]": () => turn(1), b: () => enlarge(0), a: () => enlarge(1), t: deeds.theme, "?": deeds.help,
  "/": () => one(".round.shown input").focus(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  byKey = true;
  if (!shown || help.open || event.metaKey || event.ctrlKey !== event.altKey) return; // AltGr counts as both.
  if (target.matches("input")) {
    if (key !== "Enter" && key !== "ArrowDown") return;
    one("li:not([hidden]) a", target.closest(".timeline"))?.click();
    rows.get(shown.id).focus({ preventScroll: true });
  } else {
    const scrolls = /^Page/.test(key) ? !target.closest(".timeline") : /^Arrow/.test(key) && target.matches("div, section, p");
    if (scrolls || !Object.hasOwn(keys, key)) return;
    keys[key]();
  }
  event.preventDefault();
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, [data-do], [data-for], .shot, dialog");
  if (!target) return;
  if (target.matches("a")) event.preventDefault();
  if (target.matches("a, [data-for]")) go(target.dataset.for ?? target.hash.slice(1));
  else if (target.matches("[data-do]")) deeds[target.dataset.do]();
  else if (target.matches("article .shot")) enlarge(all("figure", shown).indexOf(target.parentNode));
  else if (event.target === zoom) zoom.close();
});

addEventListener("pointerdown", () => (byKey = false));
addEventListener("input", (event) => filter(event.target));
addEventListener("hashchange", () => go(location.hash.slice(1)));
system.addEventListener("change", showTheme);

remembering((store) => (root.dataset.theme = store.getItem("surehand-theme") ?? ""));
for (const row of rows.values()) row.tabIndex = -1;
showTheme();
show(location.hash.slice(1)) || show(rounds.at(-1)?.id);
