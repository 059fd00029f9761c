import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { needs, repository, which } from "./support/index.js";

const executablePath = process.env.CHROMIUM ?? which("chromium", "chromium-browser", "google-chrome");
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript" };

async function serve(t) {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, "http://localhost");
    const type = TYPES[extname(pathname)];
    const body = type && (await readFile(join(repository, pathname)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": type ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test("the playground", needs("Chromium", executablePath), async (t) => {
  const origin = await serve(t);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.goto(`${origin}/examples/playground/index.html`);
  page.on("request", (request) => request.url().startsWith("data:") || faults.push(request.url()));
  const verdict = () => page.locator(".verdict h2").innerText();
  const report = () => page.locator("#report").innerText();

  await t.test("gives each example its verdict and evidence", async () => {
    const verdicts = [];
    for (let index = 0; index < (await page.locator("#example option").count()); index++) {
      await page.selectOption("#example", { index });
      verdicts.push(await verdict());
      assert.match(await report(), /Evidence/);
    }
    assert.deepEqual(verdicts, ["Ready", "Needs input", "Blocked", "Ready", "Codex"]);
  });

  await t.test("resumes a question with the button pressed", async () => {
    await page.selectOption("#example", "Two providers at once");
    await page.getByRole("button", { name: "airtable" }).click();
    assert.match(await report(), /^Ready.*Provider\s+airtable/s);
  });

  await t.test("checks a profile of one's own", async () => {
    await page.selectOption("#profile", "Your own");
    assert.equal(await verdict(), "Ready");
    await page.fill("#source", 'nmae = "x"');
    assert.match(await report(), /^Cannot use this profile.*nmae/s);
  });

  await t.test("explains a broken snapshot, and shows a pasted one's text as text", async () => {
    await page.selectOption("#profile", "None: detect only");
    await page.fill("#snapshot", "{");
    assert.equal(await verdict(), "Cannot use this snapshot");
    await page.fill("#snapshot", JSON.stringify({ schema: 1, tools: ["mcp__cowork__<img src=x>"] }));
    assert.match(await page.locator("#report").textContent(), /<img src=x>/);
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.test("raised no error and sent nothing", () => assert.deepEqual(faults, []));
});
