// Keeps a page current. Every page and form also works without this script.

const toggle = document.querySelector("#live");
const GIVE_UP_MS = 30_000;

/** Makes `shown` like `fresh`, and leaves alone what the reader has opened, typed or focused. */
function morph(shown, fresh) {
  if (!(shown instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  if (!shown.matches("form")) morphChildren(shown, fresh);
}

/** Children pair up by kind and id, so that a new row never inherits its neighbour's form. */
function morphChildren(shown, fresh) {
  const keyOf = (node) => `${node.nodeName} ${node.getAttribute?.("id")}`;
  const unpaired = Map.groupBy(shown.childNodes, keyOf);
  const pairs = [...fresh.childNodes].map((node) => [unpaired.get(keyOf(node))?.shift(), node]);
  for (const node of [...unpaired.values()].flat()) node.remove();

  for (const [position, [kept, node]] of pairs.entries()) {
    const there = shown.childNodes[position] ?? null;
    if (there !== kept) shown.insertBefore(kept ?? node, there);
    if (kept) morph(kept, node);
  }
}

function showState(state) {
  toggle.dataset.state = state;
  toggle.textContent = state;
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(GIVE_UP_MS) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(`The page gave ${response.status}.`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement;
  morph(document.querySelector("#page"), fresh.querySelector("#page"));
  // A row that has moved loses its focus.
  focused.focus({ preventScroll: true });
  document.title = fresh.title;
}

async function follow() {
  const isPaused = () => toggle.dataset.state === "Paused";
  toggle.hidden = false;
  toggle.addEventListener("click", () => showState(isPaused() ? "Live" : "Paused"));

  const seconds = () => Number(document.querySelector("#page").dataset.live);
  while (seconds() > 0) {
    await new Promise((resolve) => setTimeout(resolve, seconds() * 1000));
    if (document.hidden || isPaused()) continue;
    const state = await refresh().then(
      () => "Live",
      () => "Offline",
    );
    if (!isPaused()) showState(state);
  }
  toggle.hidden = true;
}

// Reloading the answer to a form would otherwise send the form again.
history.replaceState(null, "", location.href);
if (toggle) follow();
