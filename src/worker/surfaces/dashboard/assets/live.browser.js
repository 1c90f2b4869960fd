// Keeps a page current, and keeps what was typed into it.
// Every page and form also works without this script.

const toggle = document.querySelector("#live");
const GIVE_UP_MS = 30_000;
const FORMS = "#page form[method=post]";
const DRAFTS = "proofhouse-drafts";

/** Makes `shown` like `fresh`, and leaves alone what the reader has opened, typed or focused. */
function morph(shown, fresh) {
  if (!(shown instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  // A fold is the reader's, unless the service has just found a reason to open it.
  if (fresh.hasAttribute("data-urgent") && !shown.hasAttribute("data-urgent")) shown.open = true;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  if (!isInUse(shown)) morphChildren(shown, fresh);
}

/** Such a form stays as it was read, so that it acts on what its reader saw. */
function isInUse(element) {
  if (!element.matches("form")) return false;
  return element.matches(":focus-within, .folded[open] form") || typedFields(element).length > 0;
}

/** The fields that differ from how they came. A password is never copied anywhere. */
function typedFields(form) {
  const fields = form.querySelectorAll("textarea, input:not([type]), input[type=number]");
  return [...fields].filter(({ value, defaultValue }) => value !== defaultValue);
}

function draftsOf(forms) {
  return [...forms].flatMap((form) =>
    typedFields(form).map(({ name, value }) => ({ form: form.getAttribute("id"), name, value })),
  );
}

/** Puts typed text back in its field or, if that has left the page, shows it at the top. */
function restore(drafts) {
  for (const { form, name, value } of drafts) {
    const field = document.getElementById(form)?.elements[name];
    if (!field) {
      const banner = document.querySelector("#unsent");
      banner.querySelector("pre").append(`${value}\n`);
      banner.hidden = false;
    } else if (field.value !== value) {
      field.value = value;
      for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(field);
    }
  }
}

/** Sending one form loads the page again, which would empty the others. */
function carryDrafts() {
  restore(JSON.parse(sessionStorage.getItem(DRAFTS) ?? "[]"));
  sessionStorage.removeItem(DRAFTS);
  document.addEventListener("submit", ({ target }) => {
    const others = [...document.querySelectorAll(FORMS)].filter((form) => form !== target);
    if (target.matches(FORMS)) sessionStorage.setItem(DRAFTS, JSON.stringify(draftsOf(others)));
  });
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
  const drafts = draftsOf(document.querySelectorAll(FORMS));
  morph(document.querySelector("#page"), fresh.querySelector("#page"));
  restore(drafts);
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
carryDrafts();
if (toggle) follow();
