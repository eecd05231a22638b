import { caption, expect, open, openInput, settled, test, view } from "./page.mjs";

test("the System R exercise, typed into the page, gives the course's answers", async ({ page }) => {
  await open(page, {
    version: 1,
    profile: "system-r",
    schema: `CREATE TABLE R (a INTEGER, b INTEGER); CREATE TABLE S (b INTEGER);
      CREATE INDEX ra ON R (a); CREATE INDEX rb ON R (b); CREATE INDEX sb ON S (b);`,
    query: "SELECT * FROM R, S WHERE R.b = S.b AND R.a <= 20",
  });
  async function type(numbers) {
    for (const [label, value] of Object.entries(numbers)) {
      const name = new RegExp(`^${label}$`, "i");
      await page.getByRole("spinbutton", { name }).first().press("Enter");
      await page.getByRole("textbox", { name }).fill(String(value));
      await page.keyboard.press("Enter");
      await settled(page);
    }
  }
  await openInput(page, "Statistics");
  await type({ "rows of R": 12000, "rows of S": 45000 });
  await type({
    "distinct values of R.a": 80,
    "distinct values of R.b": 3000,
    "distinct values of S.b": 2500,
  });
  await expect(view(page, "graph")).toContainText("1,200");
  await page.getByRole("button", { name: "The values of R.a" }).click();
  await type({ "least value of R.a": 1, "greatest value of R.a": 80 });
  await expect(view(page, "graph")).toContainText("3,000");

  await openInput(page, "Pages");
  await type({ "buffer pages": 22, "pages of R": 600, "pages of S": 1500 });
  await type({ "leaves of ra": 40, "leaves of rb": 60, "leaves of sb": 120 });
  await type({ "height of ra": 2, "height of rb": 2, "height of sb": 2 });
  for (const index of ["rb", "sb"]) {
    await page.getByLabel(`clustering of ${index}`).click();
    await settled(page);
  }
  await expect(caption(page)).toContainText("merge(index R.b, index S.b), at a cost of 2,284");

  const passes = view(page, "system-r");
  await passes.getByLabel("Pass", { exact: true }).selectOption("1");
  await expect(passes.getByRole("row", { name: /index R\.b/ })).toContainText("kept: sorted on R.b662");
  await passes.getByRole("row", { name: /index R\.a/ }).click();
  await expect(view(page, "formula")).toContainText(/index2.*leaves10.*row3,000.*3,012/);

  await page.getByLabel("search.interestingOrders").click();
  await expect(caption(page)).toContainText("merge(sort(scan R), sort(scan S)), at a cost of 11,700");
});

test("a table's filters are listed apart, so that an OR keeps its meaning", async ({ page }) => {
  await open(
    page,
    {
      version: 1,
      profile: "textbook",
      schema: "CREATE TABLE a (x INTEGER, y INTEGER, z INTEGER); CREATE TABLE b (x INTEGER);",
      query: "SELECT * FROM a, b WHERE a.x = b.x AND a.y > 1 AND (a.y = 5 OR a.z = 2)",
    },
    "step=fork",
  );
  await expect(view(page, "relations").locator("code")).toHaveText(["y > 1", "y = 5 OR z = 2"]);
});

test("an edge's label reads in the order of its circles, and never as x = x", async ({ page }) => {
  const schema = `CREATE TABLE a (a1 INT, same INT); CREATE TABLE b (b1 INT, b2 INT);
    CREATE TABLE c (c2 INT); CREATE TABLE d (same INT);`;
  const query = "SELECT * FROM a, b, c, d WHERE b1 = a1 AND c2 < b2 AND d.same = a.same";
  await open(page, { version: 1, schema, query }, "step=search&views=graph");
  const centre = async (name) => {
    const node = view(page, "graph").getByRole("button", { name, exact: true });
    const { x, y, width, height } = await node.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const labels = (await page.locator(".graph-labels g g").allTextContents()).map((text) =>
    text.replaceAll(" ", ""),
  );
  for (const [one, other, forwards, backwards] of [
    ["a", "b", "a1=b1", "b1=a1"],
    ["b", "c", "b2>c2", "c2<b2"],
    ["a", "d", "a.same=d.same", "d.same=a.same"],
  ]) {
    const [from, to] = [await centre(one), await centre(other)];
    const isFirst = Math.abs(to.x - from.x) > 20 ? from.x < to.x : from.y < to.y;
    expect(labels).toContain(isFirst ? forwards : backwards);
  }
});
