// Reads and makes the values that overrides.yaml holds under a student's id.

/** @import {Change, Student} from "./server.js" */

/**
 * @param {Student} student
 * @param {string[]} key
 * @returns {any}
 */
export function decided(student, key) {
  return key.reduce((value, name) => (value && Object.hasOwn(value, name) ? value[name] : null), student.decided);
}

/**
 * @param {Student} student As the person saw them.
 * @param {string[]} key
 * @param {unknown} value Empty takes it away.
 * @returns {Change}
 */
export function change(student, key, value) {
  return { student: student.id, key, value: value || null, was: decided(student, key) };
}

/** @param {string[]} key */
const mainField = (key) => (key[0] === "rubric" ? "level" : "score");

/**
 * The points or level, and the comment, of a test, a rubric line or (with no key) the whole.
 * @param {Student} student
 * @param {string[]} key
 * @returns {{value: string, comment: string}}
 */
export function markOf(student, key) {
  const found = decided(student, key);
  if (typeof found === "string") return { value: found, comment: "" };
  return { value: found?.[mainField(key)] ?? "", comment: found?.comment ?? "" };
}

/**
 * @param {Student} student
 * @param {string[]} key
 * @param {string} value
 * @param {string} comment
 */
export function marking(student, key, value, comment) {
  if (!key.length) return [change(student, ["score"], value), change(student, ["comment"], comment)];
  const fields = Object.entries({ [mainField(key)]: value, comment }).filter(([, text]) => text);
  // The long form stays long, and so keeps its lines in the file.
  const was = decided(student, key);
  const isLong = fields.length > 0 && (comment !== "" || (was !== null && typeof was === "object"));
  return [change(student, key, isLong ? Object.fromEntries(fields) : value)];
}

/**
 * The points that were typed, with a decimal point, or null if they are not from 0 to `most`.
 * @param {string} typed
 * @param {number} most
 */
export function points(typed, most) {
  const text = typed.trim().replace(",", ".").replace(/^\./, "0.");
  return text === "" || (/^\d+(\.\d+)?$/.test(text) && Number(text) <= most) ? text : null;
}

/** @param {number} value */
export const rounded = (value) => Math.round(value * 1e6) / 1e6;

/**
 * The comments that the class has been given, those on `key` first. Each keeps its place as more
 * are written, so that its shortcut stays the same.
 * @param {Iterable<Student>} students
 * @param {string[]} key
 */
export function comments(students, key) {
  const own = KNOWN.get(key.join()) ?? new Set();
  const [present, others] = [new Set(), new Set()];
  for (const student of students) {
    present.add(markOf(student, key).comment);
    const { tests, rubric } = student.decided ?? {};
    for (const mark of [student.decided, ...Object.values(tests ?? {}), ...Object.values(rubric ?? {})]) {
      others.add(mark?.comment);
    }
  }
  KNOWN.set(key.join(), new Set([...own, ...present]));
  return [...new Set([...own, ...present, ...others])].filter(Boolean).map(String);
}

/**
 * Offers a comment at once, before its decision has been saved.
 * @param {string[]} key
 * @param {string} comment
 */
export const remember = (key, comment) => KNOWN.get(key.join())?.add(comment);

/** @type {Map<string, Set<string>>} By key. */
const KNOWN = new Map();
