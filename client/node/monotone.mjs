// Angluin's learner of monotone functions, for an honest teacher.
//
//     node monotone.mjs [ADDRESS] [CHALLENGE]
//
// In a contest, FALLIBLE_TICKET names the ticket, and ADDRESS may be "".
// @ts-check
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

/** @typedef {(method: string, request: object) => Promise<any>} Call */

/** @param {string} address @param {string | undefined} ticketFile @returns {Call} */
function connect(address, ticketFile) {
  const proto = fileURLToPath(new URL("../../proto/fallible/v1/teacher.proto", import.meta.url));
  /** @type {any} */
  const loaded = grpc.loadPackageDefinition(loadSync(proto, { enums: String, longs: Number, defaults: true }));
  const metadata = new grpc.Metadata();
  /** @type {grpc.ChannelOptions} */
  const options = { "grpc.enable_http_proxy": 0, "grpc.max_receive_message_length": -1 };
  let credentials = grpc.credentials.createInsecure();
  if (ticketFile) {
    const ticket = JSON.parse(new TextDecoder().decode(readFileSync(ticketFile)));
    address ||= ticket.address;
    credentials = grpc.credentials.createSsl(ticket.certificate ? Buffer.from(ticket.certificate) : null);
    // The certificate carries this name, and not the address's host.
    options["grpc.ssl_target_name_override"] = ticket.server_name;
    metadata.set("authorization", `Bearer ${ticket.token}`);
  }
  const teacher = new loaded.fallible.v1.TeacherService(address || "127.0.0.1:7400", credentials, options);

  /** @type {Call} */
  const once = (method, request) =>
    new Promise((resolve, reject) =>
      teacher[method](request, metadata, (/** @type {Error | null} */ error, /** @type {object} */ reply) =>
        error ? reject(error) : resolve(reply),
      ),
    );
  // A repeat is never charged. But a teacher that has never replied may be at another address.
  let patience = 3;
  return async (method, request) => {
    for (let seconds = 0; ; seconds++) {
      try {
        const reply = await once(method, request);
        patience = 300;
        return reply;
      } catch (/** @type {any} */ error) {
        if (error.code !== grpc.status.UNAVAILABLE || seconds >= patience) throw error;
        await sleep(1000);
      }
    }
  };
}

/** @param {Call} call @param {string} challenge */
async function learn(call, challenge) {
  const { lesson } = await call("OpenLesson", { challenge, requestId: randomUUID() });
  const lessonId = lesson.id;
  const { domain, conceptClass, membership } = lesson.rules;
  if (!domain.assignments || conceptClass !== "monotone" || membership !== "MEMBERSHIP_MQ") {
    await call("FinishLesson", { lessonId });
    throw new Error("this learner needs a domain of assignments, a monotone target and honest membership queries");
  }
  /** @type {{literals: number[]}[]} */
  const terms = [];
  for (;;) {
    const verdict = await call("EQ", { lessonId, requestId: `${terms.length}`, hypothesis: { dnf: { terms } } });
    if (verdict.outcome === "OUTCOME_YES") return `solved: ${terms.length} terms, ${JSON.stringify(verdict.cost)}`;
    if (verdict.outcome === "OUTCOME_PASSED") return `tested: ${terms.length} terms, ${JSON.stringify(verdict.cost)}`;
    if (verdict.outcome !== "OUTCOME_NO") throw new Error(`cannot go on from the outcome ${verdict.outcome}`);
    // The target is true at the counterexample. Clear each 1 that it can do without.
    const bits = [...verdict.counterexample.assignment];
    for (const [i, bit] of bits.entries()) {
      if (bit === "0") continue;
      bits[i] = "0";
      const { answers } = await call("MQ", { lessonId, points: [{ assignment: bits.join("") }] });
      if (answers[0] === "ANSWER_FALSE") bits[i] = "1";
      else if (answers[0] !== "ANSWER_TRUE") throw new Error(`cannot go on from the answer ${answers[0]}`);
    }
    terms.push({ literals: bits.flatMap((bit, i) => (bit === "1" ? [i + 1] : [])) });
  }
}

try {
  const [address = "", challenge = ""] = process.argv.slice(2);
  console.log(await learn(connect(address, process.env.FALLIBLE_TICKET), challenge));
} catch (/** @type {any} */ error) {
  console.error(error.message);
  process.exitCode = 1;
}
