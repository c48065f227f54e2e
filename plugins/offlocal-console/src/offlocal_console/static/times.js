// Show times in the browser's zone and the page's language.
const language = document.documentElement.lang;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const DATE_FORMAT = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

const formatUnit = (value, unit) =>
  new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "narrow" }).format(Math.floor(value));

const formatters = {
  seconds: (date) => date.toLocaleString(language, { ...DATE_FORMAT, second: "2-digit" }),
  minutes: (date) => date.toLocaleString(language, DATE_FORMAT),
  ago(date) {
    const seconds = Math.max(0, (Date.now() - date) / 1000);
    const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
    return new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(-Math.floor(seconds / size), unit);
  },
  remaining(date) {
    const seconds = Math.max(0, (date - Date.now()) / 1000);
    const index = UNITS.findIndex(([unit, size]) => seconds >= size || unit === "minute");
    const [[majorUnit, size], [minorUnit, minorSize]] = UNITS.slice(index);
    return `${formatUnit(seconds / size, majorUnit)} ${formatUnit((seconds % size) / minorSize, minorUnit)}`;
  },
};

export function renderTimes(selector = "time") {
  for (const element of document.querySelectorAll(selector)) {
    const date = new Date(element.dateTime);
    if (isNaN(date)) continue;
    element.title ||= date.toLocaleString(language, { dateStyle: "long", timeStyle: "long" });
    const text = formatters[element.dataset.style](date);
    if (element.textContent !== text) element.textContent = text;
  }
}
