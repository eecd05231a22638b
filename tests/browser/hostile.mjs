// A scenario whose names and comments mean something in HTML, CSV and LaTeX.

export const HOSTILE = "</script><img src=x onerror=alert(1)> é=1+1";
export const scenario = {
  version: 1,
  title: HOSTILE,
  schema: `CREATE TABLE a (x INTEGER); CREATE TABLE "=b_%" (x INTEGER)`,
  statistics: { a: { rows: 1200 } },
  query: `SELECT 1 FROM a, "=b_%" b2, "=b_%" WHERE a.x = "=b_%".x AND a.x = b2.x -- ${HOSTILE}`,
  profile: "textbook",
};
