import { USERS, apiOf, test } from "./fixtures.js";

test("delete the users", async ({ request }) => {
  for (const user of USERS) await apiOf(request, "admin")("DELETE", `/admin/users/${user}`);
});
