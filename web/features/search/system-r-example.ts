import type { Scenario } from "../../generated";

/** The indexes on the student's id are not the cheapest way to read their tables, yet the best plan uses both. */
export const systemR: Scenario = {
  version: 1,
  title: "System R: interesting orders",
  profile: "system-r",
  schema: `CREATE TABLE students (id INTEGER, year INTEGER);
CREATE TABLE grades (student INTEGER, course INTEGER);
CREATE TABLE courses (id INTEGER, level INTEGER);
CREATE INDEX students_id ON students (id);
CREATE INDEX students_year ON students (year);
CREATE INDEX grades_student ON grades (student);
CREATE INDEX courses_id ON courses (id);`,
  statistics: {
    students: {
      rows: 20000,
      pages: 800,
      columns: { id: { distinct: 20000 }, year: { distinct: 4, min: 1, max: 4 } },
      indexes: {
        students_id: { height: 2, leaves: 50, clustered: true },
        students_year: { height: 2, leaves: 40, clustered: false },
      },
    },
    grades: {
      rows: 200000,
      pages: 2000,
      columns: { student: { distinct: 20000 }, course: { distinct: 500 } },
      indexes: { grades_student: { height: 2, leaves: 400, clustered: true } },
    },
    courses: {
      rows: 500,
      pages: 25,
      columns: { id: { distinct: 500 }, level: { distinct: 5 } },
      indexes: { courses_id: { height: 1, leaves: 2, clustered: false } },
    },
  },
  query: `SELECT *
FROM students s, grades g, courses c
WHERE s.id = g.student
  AND g.course = c.id
  AND s.year >= 3
  AND c.level = 1`,
  settings: { "cost.bufferPages": 12 },
};
