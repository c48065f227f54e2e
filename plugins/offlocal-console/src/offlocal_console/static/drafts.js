// Input that is not saved yet.
const isToggle = (field) => field.type === "radio" || field.type === "checkbox";

function isModified(field) {
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.value !== (field.querySelector("[selected]") ?? field.options[0])?.value;
  return field.value !== field.defaultValue;
}

function getFieldKey(field) {
  return JSON.stringify([field.form.getAttribute("action"), field.name, isToggle(field) && field.value]);
}

const listFields = (root = document) => [...root.querySelectorAll("form :is(input, select)")];

export function collectDrafts(submittedForm) {
  const fields = listFields().filter((field) => field.form !== submittedForm && isModified(field));
  return new Map(fields.map((field) => [getFieldKey(field), isToggle(field) ? field.checked : field.value]));
}

export function restoreDrafts(drafts) {
  for (const field of listFields()) {
    const key = getFieldKey(field);
    if (drafts.has(key)) field[isToggle(field) ? "checked" : "value"] = drafts.get(key);
  }
}

// Start, Test and Copy use the saved settings, so they are unavailable while the page shows others.
export function updateUnsavedState() {
  const hasUnsavedSettings = [...document.querySelectorAll("form[data-settings]")].flatMap(listFields).some(isModified);
  for (const fieldset of document.querySelectorAll("[data-needs-saved]")) fieldset.disabled = hasUnsavedSettings;
  for (const notice of document.querySelectorAll("[data-unsaved-notice]")) notice.hidden = !hasUnsavedSettings;
}
