// Poll for new requests, and for a process that has started or exited.
import { updateRequests } from "./approvals.js";
import { sendRequest } from "./http.js";
import { renderPage } from "./page.js";

const POLL_INTERVAL_MS = 1500;

async function refreshIfRevised() {
  const marker = document.querySelector("[data-revision]");
  if (!marker) return;
  const revision = await (await sendRequest("/local-revision")).json();
  const isIdle = marker.isConnected && !document.querySelector("[aria-busy]");
  if (isIdle && revision !== marker.dataset.revision) await renderPage();
}

export async function pollConsole() {
  let isOffline = false;
  try {
    const response = await sendRequest("/approvals/pending");
    if (response.status === 401) return location.reload();
    await updateRequests(await response.json());
    await refreshIfRevised();
  } catch {
    isOffline = true;
  }
  document.getElementById("offline")?.toggleAttribute("hidden", !isOffline);
  setTimeout(pollConsole, POLL_INTERVAL_MS);
}
