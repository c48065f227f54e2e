// Submit forms without leaving the page, so that an error loses nothing that was typed.
import { sendRequest, setSessionKey } from "./http.js";
import { renderPage } from "./page.js";

function getResponseContainer(form) {
  const owner = form.closest("[data-response]") ?? form;
  const container = owner.querySelector(":scope > .response") ?? owner.appendChild(document.createElement("div"));
  container.className = "response";
  return container;
}

function showError(form, text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  notice.textContent = text;
  getResponseContainer(form).replaceChildren(notice);
}

function downloadFile(href, fileName) {
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}

// An HTML response is shown beside the form. A JSON response says what to do next.
async function postForm(form, body) {
  const response = await sendRequest(form.getAttribute("action"), { method: "POST", body });
  const contentType = response.headers.get("content-type") ?? "";
  if (contentType.startsWith("text/html")) {
    getResponseContainer(form).innerHTML = await response.text();
    return;
  }
  if (!contentType.startsWith("application/json")) return showError(form, await response.text());
  const result = await response.json();
  if (result.key) setSessionKey(result.key);
  if (result.confirm) {
    body.set("acknowledged", "1");
    if (confirm(result.confirm)) await postForm(form, body);
  } else if (result.download) {
    downloadFile(result.download, "");
  } else if (result.file_name) {
    const url = URL.createObjectURL(new Blob([result.file_text]));
    downloadFile(url, result.file_name);
    setTimeout(URL.revokeObjectURL, 60_000, url);
  } else if (result.location || location.pathname === "/sign-in") {
    location.assign(result.location ?? "/");
  } else {
    await renderPage(form);
    scrollTo(0, 0); // The notice is at the top.
  }
}

export async function submitForm(form, button) {
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const busyElements = [form, button].filter(Boolean);
  for (const element of busyElements) element.ariaBusy = "true";
  try {
    await postForm(form, new URLSearchParams(new FormData(form)));
  } catch {
    showError(form, document.body.dataset.offline);
  }
  for (const element of busyElements) element.ariaBusy = null;
}
