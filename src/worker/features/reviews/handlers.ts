import type { reviewOperations } from "../../../api/reviews.ts";
import type { Handlers } from "../../platform/handler.ts";
import { reviewQueries } from "./git-queries.ts";
import { startReview } from "./start.ts";
import { ReviewReader } from "./store/reading.ts";
import { ReviewStore } from "./store/reviews.ts";

export const reviewHandlers: Handlers<typeof reviewOperations> = {
  async startReview({ env, repo, actor, body }) {
    const { id } = await startReview(env, repo, actor, body);
    return repo.read(ReviewReader).get(id);
  },

  listReviews: ({ repo, query }) => repo.read(ReviewReader).list(query),

  getReview: ({ repo, params }) => repo.read(ReviewReader).get(params.id),

  async getReviewDiff({ repo, params, query }) {
    const reader = repo.read(ReviewReader);
    const [{ tree, baseTree }, { findings, left_out }] = await Promise.all([
      reader.row(params.id),
      reader.get(params.id),
    ]);
    return repo.git(reviewQueries).reviewedDiff({ tree, baseTree, findings, left_out, ...query });
  },

  async declineFinding({ repo, actor, params, body }) {
    const { id } = await repo.write(ReviewStore).decline(actor, params.id, body.why, body.propose);
    return repo.read(ReviewReader).get(id);
  },

  async handOverReview({ repo, actor, params }) {
    await repo.write(ReviewStore).handOver(actor, params.id);
    return repo.read(ReviewReader).get(params.id);
  },
};
