// The shop's cases as one would write them by hand.
// Usage: node benches/playwright.js BROWSER URL CASES WORKERS

import { chromium } from "playwright-core";

const [executablePath, baseURL, cases, workers] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
let next = 0;

async function work() {
  while (next < Number(cases)) {
    const item = `Product ${(next++ * 7) % 60}`;
    const context = await browser.newContext({ baseURL });
    const page = await context.newPage();
    await page.goto("/");
    await page.getByLabel("User").fill("ann");
    await page.getByLabel("Password").fill("letmein");
    await page.getByRole("button", { name: "Log in" }).click();
    const row = page.getByRole("row").filter({ has: page.getByText(item, { exact: true }) });
    await row.getByRole("link", { name: "Add to cart" }).click();
    await page
      .getByRole("status")
      .filter({ hasText: `${item} is in your cart` })
      .waitFor();
    await context.close();
  }
}

await Promise.all(Array.from({ length: Number(workers) }, work));
await browser.close();
