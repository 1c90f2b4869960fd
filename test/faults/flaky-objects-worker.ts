// The product's Worker, with calls to its Durable Objects failing as they do on Cloudflare.

import product, { GraphRun as ProductRun } from "../../src/worker/index.ts";

export * from "../../src/worker/index.ts";

const FAULTS = {
  retryable: { retryable: true },
  overloaded: { retryable: true, overloaded: true },
  outdated: { message: 'The RPC receiver does not implement the method "perform".' },
};

const plan = { fault: "retryable", rate: 0, calls: 0, before: 0, after: 0 };
let seed = 1;

function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

function flakyStub(stub) {
  let isBroken = false;
  const fail = (when: "before" | "after") => {
    plan[when]++;
    isBroken = true;
    throw Object.assign(new Error("Durable Object reset."), FAULTS[plan.fault]);
  };
  const call = async (method, args) => {
    if (isBroken) throw new Error("A stub that had failed was used again.");
    plan.calls++;
    const draw = random();
    if (draw < plan.rate / 2) fail("before");
    const result = await stub[method](...args);
    return draw < plan.rate ? fail("after") : result;
  };
  return new Proxy(
    {},
    {
      get:
        (_, method) =>
        (...args) =>
          call(method, args),
    },
  );
}

function flaky(env) {
  const wrap = (namespace) => ({ getByName: (name) => flakyStub(namespace.getByName(name)) });
  return { ...env, RECORDS: wrap(env.RECORDS), OBJECTS: wrap(env.OBJECTS) };
}

export class GraphRun extends ProductRun {
  constructor(context, env) {
    super(context, flaky(env));
  }
}

export default {
  async fetch(request, env, context) {
    if (!request.url.endsWith("/faults")) return product.fetch(request, flaky(env), context);
    return Response.json(Object.assign(plan, await request.json()));
  },
  queue: (batch, env) => product.queue(batch, flaky(env)),
};
