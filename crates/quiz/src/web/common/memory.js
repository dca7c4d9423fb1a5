// What the browser keeps for us. Where storage is forbidden, the pages work but forget.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/**
 * @param {Store} store
 * @param {string} name
 * @returns {any}
 */
export function recall(store, name) {
  try {
    return JSON.parse(window[store].getItem(`gradeline.${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Store} store
 * @param {string} name
 * @param {unknown} value
 */
export function remember(store, name, value) {
  try {
    window[store].setItem(`gradeline.${name}`, JSON.stringify(value ?? null));
  } catch {
    // Nothing depends on it but convenience.
  }
}
