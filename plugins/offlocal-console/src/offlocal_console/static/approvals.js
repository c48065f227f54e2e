// Keep the approval requests current. No button moves or appears under a click that was meant for another.
import { sendRequest } from "./http.js";
import { renderTimes } from "./times.js";

const CLICK_DELAY_MS = 600;

export function delayClicks(container) {
  const buttons = container?.querySelectorAll("button") ?? [];
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), CLICK_DELAY_MS);
}

function showPendingCount(count) {
  const badge = document.getElementById("pending-count");
  const { title } = document.body.dataset;
  if (badge.textContent !== String(count || "")) badge.textContent = count || "";
  document.title = count ? `(${count}) ${title}` : title;
}

export async function updateRequests(pendingIds) {
  showPendingCount(pendingIds.length);
  const list = document.getElementById("requests");
  if (!list) return;
  for (const card of list.querySelectorAll("article:has(.decision)")) {
    if (!card.querySelector("[aria-busy]")) card.classList.toggle("stale", !pendingIds.includes(card.id));
  }
  if (!("appendNew" in list.dataset)) return;
  for (const id of pendingIds.filter((id) => !document.getElementById(id))) {
    const response = await sendRequest(`/approvals/${id}/card`);
    if (!response.ok) return;
    list.insertAdjacentHTML("beforeend", await response.text());
    delayClicks(list.lastElementChild);
    renderTimes();
  }
}
