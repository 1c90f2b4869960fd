// The product's Worker with the floors beside it, so that both are timed on one server.

import {
  DurableObject,
  WorkflowEntrypoint,
  type WorkflowEvent,
  type WorkflowStep,
} from "cloudflare:workers";
import { Hono } from "hono";
import product, { RepoRecord as ProductRecord } from "../../src/worker/index.ts";
import type { Env } from "../../src/worker/platform/env.ts";
import { type RowCounts, takeRowCounts } from "./count-rows.ts";

export * from "../../src/worker/index.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

interface FloorEnv extends Env {
  FLOOR_OBJECT: DurableObjectNamespace<FloorObject>;
  FLOOR_WORKFLOW: Workflow;
}

/** Lets a benchmark start the weekly collection, and see when it has ended. */
export class RepoRecord extends ProductRecord {
  async collect(): Promise<void> {
    const { storage } = this.ctx;
    storage.sql.exec("UPDATE timers SET due = 0 WHERE kind = 'collection'");
    await storage.setAlarm(Date.now());
    const due = "SELECT 1 FROM timers WHERE kind = 'collection' AND due < ?";
    while (storage.sql.exec(due, Date.now() + DAY_MS).toArray().length > 0)
      await scheduler.wait(50);
  }
}

export class FloorObject extends DurableObject<FloorEnv> {
  #onStep = (): void => {};

  constructor(ctx: DurableObjectState, env: FloorEnv) {
    super(ctx, env);
    ctx.storage.sql.exec("CREATE TABLE IF NOT EXISTS rows (seq INTEGER PRIMARY KEY, body TEXT)");
  }

  insert(body: string): void {
    this.ctx.storage.sql.exec("INSERT INTO rows (body) VALUES (?)", body);
  }

  rowCounts(): RowCounts {
    return takeRowCounts(this.ctx.storage);
  }

  stepped(): void {
    this.#onStep();
  }

  /** Runs a Workflow of `trips` round trips, sending each event once its step has run. */
  async roundTrips(trips: number): Promise<void> {
    const nextStep = (): Promise<void> =>
      new Promise((resolve) => {
        this.#onStep = resolve;
      });
    let step = nextStep();
    const instance = await this.env.FLOOR_WORKFLOW.create({ params: { trips } });
    for (let trip = 0; trip < trips; trip++) {
      await step;
      step = nextStep();
      await instance.sendEvent({ type: `trip-${trip}`, payload: {} });
    }
    await step;
  }
}

export class FloorWorkflow extends WorkflowEntrypoint<FloorEnv, { trips: number }> {
  override async run(event: WorkflowEvent<{ trips: number }>, step: WorkflowStep): Promise<void> {
    const report = (): Promise<void> => this.env.FLOOR_OBJECT.getByName("floor").stepped();
    for (let trip = 0; trip < event.payload.trips; trip++) {
      await step.do(`step-${trip}`, report);
      await step.waitForEvent(`wait-${trip}`, { type: `trip-${trip}` });
    }
    await step.do("end", report);
  }
}

const floors = new Hono<{ Bindings: FloorEnv }>()
  .get("/floor/route", (c) => c.json({}))
  .post("/floor/object", async (c) => {
    await c.env.FLOOR_OBJECT.getByName("floor").insert(await c.req.text());
    return c.json({});
  })
  .post("/floor/rows", async (c) => c.json(await c.env.FLOOR_OBJECT.getByName("floor").rowCounts()))
  .post("/floor/collect/:slug{.+}", async (c) => {
    const find = c.env.REGISTRY.prepare("SELECT id FROM repos WHERE slug = ?");
    const id = await find.bind(c.req.param("slug")).first<string>("id");
    await (c.env.RECORDS as unknown as DurableObjectNamespace<RepoRecord>)
      .getByName(id ?? "")
      .collect();
    return c.json({});
  })
  .post("/floor/workflow/:trips", async (c) => {
    await c.env.FLOOR_OBJECT.getByName("floor").roundTrips(Number(c.req.param("trips")));
    return c.json({});
  });

export default {
  ...product,
  fetch: (request, env, ctx) =>
    (request.url.includes("/floor/") ? floors : product).fetch(request, env, ctx),
} satisfies ExportedHandler<FloorEnv>;
