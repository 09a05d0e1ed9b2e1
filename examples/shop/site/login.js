import { find, notify, say } from "./shop.js";

const ACCOUNT = { name: "Ann", email: "ann@example.com", password: "kettle-42" };

const form = /** @type {HTMLFormElement} */ (find("form"));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = new FormData(form);
  if (typed.get("email") === ACCOUNT.email && typed.get("password") === ACCOUNT.password) {
    localStorage.setItem("user", ACCOUNT.name);
    location.assign("./");
  } else {
    notify(say("Wrong email or password", "邮箱或密码不正确"));
  }
});
