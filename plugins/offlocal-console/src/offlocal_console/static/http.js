// Every request carries the session key. Local storage is private to this port, unlike a cookie.
const STORAGE_KEY = "offlocal-console-key";

export function getSessionKey() {
  return localStorage.getItem(STORAGE_KEY) ?? "";
}

export function setSessionKey(key) {
  localStorage.setItem(STORAGE_KEY, key);
}

export function sendRequest(url, { headers, ...options } = {}) {
  return fetch(url, { ...options, headers: { ...headers, "x-console-key": getSessionKey() } });
}
