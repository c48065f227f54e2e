// A navigation cannot send the session key, so pages are fetched here and replace the document's body.
import { collectDrafts, restoreDrafts, updateUnsavedState } from "./drafts.js";
import { sendRequest } from "./http.js";
import { renderTimes } from "./times.js";

// Fragments that are slow to compute load after their page. `data-interval` reloads one periodically,
// until its content has `data-final`.
async function loadFragment(container, previousHtml) {
  const html = await sendRequest(container.dataset.load).then((response) => response.text(), () => previousHtml);
  if (html !== previousHtml) {
    container.innerHTML = html;
    renderTimes();
  }
  container.dataset.loaded = "";
  if (container.dataset.interval && container.isConnected && !container.querySelector("[data-final]")) {
    setTimeout(loadFragment, container.dataset.interval * 1000, container, html);
  }
}

// Returns false if the browser is signed out. What was typed into other forms is kept.
export async function renderPage(submittedForm) {
  const response = await sendRequest(location.pathname + location.search, { headers: { "x-console-page": "1" } });
  if (response.status === 401) return false;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const drafts = collectDrafts(submittedForm);
  page.querySelector("noscript")?.remove();
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.body.dataset.title = page.title;
  document.body.replaceWith(page.body);
  restoreDrafts(drafts);
  updateUnsavedState();
  renderTimes();
  for (const form of document.querySelectorAll("form[popover]")) form.elements[0].autofocus = true;
  for (const container of document.querySelectorAll("[data-load]")) loadFragment(container);
  document.dispatchEvent(new Event("pagerender"));
  return true;
}
