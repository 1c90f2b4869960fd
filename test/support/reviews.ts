// A branch with a change on it, and reviewers that answer from a script.

import type { Claim } from "../../src/api/runs.ts";
import type { Review } from "../../src/core/reviews/review.ts";
import { Checkout, type Files } from "./checkout.ts";
import { Driver, MODEL_PATH } from "./gates.ts";
import { work } from "./runs.ts";
import { createTeam, type Team } from "./team.ts";

export const REVIEWED_MODEL = `version: 1
gates: [{ id: review, check: review }]
classes:
  - { id: code, paths: ["src/**"], gates: [review] }
  - { id: docs, paths: ["docs/**"], gates: [] }
`;

export const cart = (test: string, above = ""): Files => ({
  "src/cart.js": `${above}export function shipping(total) {\n  if (${test}) return 0;\n  return 5;\n}\n`,
});

export const BUGGY = cart("total > 50");
export const MENDED = cart("total >= 50 && total < Infinity");

export const OFF_BY_ONE = {
  file: "src/cart.js",
  line: 2,
  quote: "if (total > 50) return 0;",
  severity: "blocking",
  text: "An order of exactly 50 now pays for shipping. The comparison lost its equals sign.",
};

export const BASE: Files = { [MODEL_PATH]: REVIEWED_MODEL, ...cart("total >= 50") };

type Reply = object | ((prompt: string) => object);

export class Reviewed {
  readonly team: Team;
  readonly checkout: Checkout;
  readonly driver: Driver;
  /** What the last round's reviewers were asked. */
  asked: Claim[] = [];

  constructor(team: Team, checkout: Checkout) {
    this.team = team;
    this.checkout = checkout;
    this.driver = new Driver(team.agent, checkout);
  }

  static async create(files: Files = {}, url = ""): Promise<Reviewed> {
    const reviewed = new Reviewed(
      await createTeam({ url }),
      Checkout.create({ ...BASE, ...files }),
    );
    await new Driver(reviewed.team.ci, reviewed.checkout).push();
    reviewed.checkout.git("switch", "--quiet", "--create", "work");
    return reviewed;
  }

  /** Writes the files, and works one round of their review. */
  async round(files: Files, find: Reply = {}, challenge: Reply = {}): Promise<Review> {
    const { agent } = this.team;
    const body = { snapshot: await this.driver.snapshot(files), task_id: this.driver.task };
    const { id, status, run_id } = await agent.client.startReview({ body });
    this.asked = [];
    if (status === "running") {
      await work(agent, run_id as string, (claim) => {
        this.asked.push(claim);
        const reply = claim.nodeId === "find" ? find : challenge;
        const given = typeof reply === "function" ? reply(claim.prompt) : reply;
        return JSON.stringify({ findings: [], refuted: [], ...given });
      });
    }
    return agent.client.getReview({ params: { id } });
  }

  get nodes(): string[] {
    return this.asked.map(({ nodeId }) => nodeId);
  }
}

export function idsIn(prompt: string): string[] {
  return [...new Set(prompt.match(/fnd_[0-9a-f]+/g))];
}
