// What all pages share. The shop has no server: it keeps the user and the cart in the browser.

/** @typedef {{ id: string, name: string, zh: string, price: number, color: string }} Tea */

const isChinese = navigator.language.startsWith("zh");

/** @type {(english: string, chinese: string) => string} */
export const say = (english, chinese) => (isChinese ? chinese : english);

/** @type {(amount: number) => string} */
export const money = (amount) => say("$", "¥") + amount.toFixed(2);

/** @type {(selector: string, root?: ParentNode) => HTMLElement} */
export const find = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @type {(text: string) => void} */
export function notify(text) {
  find("#notice").textContent = text;
}

/** @type {() => Promise<Tea[]>} */
export async function loadTeas() {
  /** @type {Tea[]} */
  const teas = await (await fetch("teas.json")).json();
  return teas.map((tea) => ({ ...tea, name: say(tea.name, tea.zh) }));
}

/** @type {() => Record<string, number>} The quantity of each tea, by its id. */
export const loadCart = () => JSON.parse(localStorage.getItem("cart") ?? "{}");

/** @type {(cart: Record<string, number>) => void} */
export const saveCart = (cart) => localStorage.setItem("cart", JSON.stringify(cart));

/** @type {(template: string, fields: Record<string, string>) => DocumentFragment} */
export function copyOf(template, fields) {
  const copy = document.importNode(/** @type {HTMLTemplateElement} */ (find(template)).content, true);
  for (const [field, text] of Object.entries(fields)) find(`[data-field=${field}]`, copy).textContent = text;
  translate(copy);
  return copy;
}

/** @type {(root: ParentNode) => void} */
function translate(root) {
  if (!isChinese) return;
  root.querySelectorAll("[data-zh]").forEach((element) => {
    const chinese = element.getAttribute("data-zh") ?? "";
    if (element instanceof HTMLInputElement) element.placeholder = chinese;
    else element.textContent = chinese;
  });
}

document.documentElement.lang = say("en", "zh-CN");
translate(document);
const user = localStorage.getItem("user");
if (user) find("#account").textContent = say(`Hello, ${user}`, `你好，${user}`);
