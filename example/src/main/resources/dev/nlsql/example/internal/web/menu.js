// The menu, with the saved conversations. On a phone it takes the place of the conversation while it is open.

import { get } from "./api.js";
import { button, find, make } from "./dom.js";

const toggle = find("#menu", HTMLElement);
const list = find("#conversations", HTMLElement);

/** @param {boolean} open */
export function showMenu(open) {
  toggle.ariaExpanded = String(open);
  if (open) find("#new", HTMLElement).focus();
}

/**
 * @param {string} current
 * @param {(id: string) => unknown} open
 * @param {(id: string, title: string) => unknown} remove
 */
export async function listConversations(current, open, remove) {
  /** @type {{id: string, title: string, changed: string}[]} */
  const saved = await get("conversations");
  const focused = list.contains(document.activeElement) ? document.activeElement?.id : undefined;
  const items = saved.map(({ id, title, changed }) =>
    make(
      "li",
      { ariaCurrent: String(id === current) },
      Object.assign(
        button(title, () => open(id), "quiet"),
        { id: `open-${id}`, title },
      ),
      Object.assign(
        button("×", () => remove(id, title), "quiet"),
        { id: `delete-${id}`, ariaLabel: `Delete ${title}` },
      ),
      make("time", { dateTime: changed }, describeTime(new Date(changed))),
    ),
  );
  list.replaceChildren(...items);
  if (focused) (document.getElementById(focused) ?? find("#new", HTMLElement)).focus();
}

/** @param {Date} time */
function describeTime(time) {
  return time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

// On a wide screen the menu is always shown, and its button is only a short way there for the keyboard.
toggle.onclick = () => showMenu(toggle.ariaExpanded !== "true" || find("main", HTMLElement).checkVisibility());
find("#side", HTMLElement).onkeydown = (event) => {
  if (event.key !== "Escape") return;
  showMenu(false);
  find("#question", HTMLElement).focus();
};
