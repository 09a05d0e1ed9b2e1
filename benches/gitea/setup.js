import { ALICES_LOGIN, PASSWORD, USERS, apiOf, signIn, test } from "./fixtures.js";

test("create the users, and sign in as alice", async ({ page, request }) => {
  for (const username of USERS) {
    const user = { username, email: `${username}@example.test`, password: PASSWORD, must_change_password: false };
    await apiOf(request, "admin")("POST", "/admin/users", user);
  }
  await signIn(page, "alice");
  await page.context().storageState({ path: ALICES_LOGIN });
});
