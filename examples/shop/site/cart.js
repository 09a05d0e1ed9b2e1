import { copyOf, find, loadCart, loadTeas, money, notify, saveCart, say } from "./shop.js";

/** @typedef {import("./shop.js").Tea & { quantity: number }} Line */

const teas = await loadTeas();
const delivery = /** @type {HTMLSelectElement} */ (find("#delivery"));

/** @type {() => Line[]} */
function lines() {
  const cart = loadCart();
  return teas.map((tea) => ({ ...tea, quantity: cart[tea.id] ?? 0 })).filter((line) => line.quantity > 0);
}

/** @type {(line: Line) => DocumentFragment} */
function row(line) {
  const amount = money(line.price * line.quantity);
  const copy = copyOf("#line", { name: line.name, quantity: `× ${line.quantity}`, amount });
  find("button", copy).addEventListener("click", () => {
    saveCart({ ...loadCart(), [line.id]: 0 });
    show();
  });
  return copy;
}

/** @type {() => void} */
function show() {
  const total = lines().reduce((sum, line) => sum + line.price * line.quantity, Number(delivery.value));
  find("#lines").replaceChildren(...lines().map(row));
  find("#total").textContent = money(total);
  find("#cart").hidden = lines().length === 0;
  if (lines().length === 0) notify(say("Your cart is empty", "购物车是空的"));
}

/** @type {() => void} */
function placeOrder() {
  if (!localStorage.getItem("user")) return location.assign("login.html");
  if (!confirm(say("Place this order?", "确定提交订单吗？"))) return;
  saveCart({});
  show();
  notify(say("Thank you! Your order is on its way.", "下单成功，我们会尽快发货。"));
}

/** @type {() => void} */
function exportCsv() {
  const rows = lines().map((line) => `${line.name},${line.quantity},${line.price.toFixed(2)}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["tea,quantity,price\n", ...rows], { type: "text/csv" }));
  link.download = "cart.csv";
  link.click();
}

delivery.addEventListener("change", show);
find("#order").addEventListener("click", placeOrder);
find("#export").addEventListener("click", exportCsv);
show();
