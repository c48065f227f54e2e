// The entry point: resume the session or sign in, and handle the events of every page.
import { delayClicks } from "./approvals.js";
import { updateUnsavedState } from "./drafts.js";
import { submitForm } from "./forms.js";
import { getSessionKey } from "./http.js";
import { renderPage } from "./page.js";
import { pollConsole } from "./polling.js";
import { renderTimes } from "./times.js";

const root = document.documentElement;

function savePreference(name, value) {
  document.cookie = `offlocal_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

function submitSignInCode() {
  const form = document.getElementById("sign-in");
  if (form?.elements.secret.type !== "hidden" || location.pathname !== "/sign-in" || !location.hash) return;
  form.elements.secret.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  submitForm(form);
}

async function copyText(button) {
  const label = (button.dataset.label ??= button.textContent);
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = button.dataset.copy;
  setTimeout(() => (button.textContent = label), 1500);
}

function toggleTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  savePreference("theme", (root.dataset.theme = isDark ? "light" : "dark"));
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  submitForm(event.target, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.language) {
    savePreference("language", button.dataset.language);
    location.reload();
  } else if (button?.hasAttribute("data-toggle-theme")) toggleTheme();
  else if (button?.dataset.copy) copyText(button);
});

document.addEventListener("input", updateUnsavedState);
document.addEventListener("pagerender", () => delayClicks(document.getElementById("requests")));
document.addEventListener("pagerender", pollConsole, { once: true });
addEventListener("hashchange", submitSignInCode);
setInterval(renderTimes, 1000, "time:is([data-style=ago], [data-style=remaining])");

const canResume = getSessionKey() && location.pathname !== "/sign-in";
if (canResume && (await renderPage().catch(() => false))) {
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
} else {
  document.querySelector("main").hidden = false;
  submitSignInCode();
}
