import { copyOf, find, loadCart, loadTeas, money, notify, saveCart, say } from "./shop.js";

/** @type {(tea: import("./shop.js").Tea) => DocumentFragment} */
function card(tea) {
  const copy = copyOf("#tea", { name: tea.name, price: money(tea.price) });
  find(".picture", copy).style.backgroundColor = tea.color;
  find("button", copy).addEventListener("click", () => {
    const cart = loadCart();
    saveCart({ ...cart, [tea.id]: (cart[tea.id] ?? 0) + 1 });
    notify(say("Added to your cart", "已加入购物车"));
  });
  return copy;
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
/** @type {HTMLInputElement} */ (find("[name=q]")).value = query;

const found = (await loadTeas()).filter((tea) => tea.name.toLowerCase().includes(query.toLowerCase()));
find("#teas").replaceChildren(...found.map(card));
if (query) notify(say(`Teas found: ${found.length}`, `找到 ${found.length} 款茶`));
