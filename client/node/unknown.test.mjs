// A teacher of a later version may send what the learner does not know. It must not guess.
// @ts-check
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const LATER = 99;
const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
/** @type {any} */
const loaded = grpc.loadPackageDefinition(loadSync(here("../../proto/fallible/v1/teacher.proto")));

const opened = (/** @type {object} */ domain) => ({
  lesson: { rules: { domain, conceptClass: "monotone", membership: "MEMBERSHIP_MQ" } },
});
const known = {
  OpenLesson: opened({ assignments: { names: ["x1"] } }),
  EQ: { outcome: "OUTCOME_NO", counterexample: { assignment: "1" } },
  FinishLesson: {},
};

for (const [message, later] of Object.entries({
  "a domain of assignments": { OpenLesson: opened({}) },
  "the outcome 99": { EQ: { outcome: LATER } },
  "the answer 99": { MQ: { answers: [LATER] } },
})) {
  test(message, async (t) => {
    const server = new grpc.Server();
    t.after(() => server.forceShutdown());
    const handlers = Object.entries({ ...known, ...later }).map(([method, reply]) => [
      method,
      (/** @type {unknown} */ _, /** @type {Function} */ send) => send(null, reply),
    ]);
    server.addService(loaded.fallible.v1.TeacherService.service, Object.fromEntries(handlers));
    const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
    const learner = promisify(execFile)(process.execPath, [here("monotone.mjs"), `127.0.0.1:${port}`], { timeout: 60_000 });
    await assert.rejects(learner, { code: 1, stderr: new RegExp(message) });
  });
}
